"""What each protocol tells raters, unless a scheme or a campaign has guidelines of its own."""

POST_EDIT = """\
Change each translation as little as you can, until:

- it means the same as the source (or the reference, if you see only that), with nothing added or left out;
- a reader can understand it;
- it is grammatical.

Every word that you insert, delete, replace or move is counted, and the count is the translation's score. \
So keep a wording that is correct, even where you would have chosen another, and do not polish the style.

If a translation needs no change, confirm it as it is."""

MQM = """\
Read the document, then mark every error in each translation. Judge it as a reader of the document would.

- Mark as few words as show the error, and mark separate errors separately.
- Choose the most exact category. Where two fit, choose the one that makes the error more severe.
- Major: the meaning is changed, or a reader would be misled or confused.
- Minor: a reader would notice it, but the meaning is safe.
- Neutral: a remark or a matter of taste. It does not lower the score.
- Mark an omission in the source, on the words that were left out.

If a translation has no error, confirm it as it is."""

SQM = """\
Rate each translation from 0 to 6, for its meaning first and then its grammar. Read it in its document.

- 0: almost none of the meaning survives, so grammar does not matter.
- 2: some meaning survives, but important parts are lost or the text is hard to follow.
- 4: most of the meaning survives, with small faults of grammar or context.
- 6: the meaning is all there, it fits the context, and the grammar is right.

Use 1, 3 and 5 for what lies between."""

DA = """\
Rate from 0 to 100 how well each translation carries the meaning of the text beside it.

- 0 means that none of the meaning is there, and 100 that all of it is.
- Use the whole scale, and use it the same way from first to last.
- Read each translation in its document."""

ESA = """\
First mark the errors in each translation, then rate the whole of it from 0 to 100.

- Major: the meaning is changed, or the text is hard to understand.
- Minor: the style, grammar or choice of words could be better, but the meaning is safe.
- Where something is missing, mark the gap in the translation or the words in the source.

A translation with no errors needs only its score."""
