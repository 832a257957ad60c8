// Writes [[words|severity|category]] around the selection in a typed known answer.

const marker = document.querySelector("[data-marker]");
if (marker) {
  const { source, translation } = marker.form.elements;
  let box = translation;
  for (const text of [source, translation]) text.addEventListener("focus", () => (box = text));

  marker.querySelector("button").addEventListener("click", () => {
    const { selectionStart, selectionEnd, value } = box;
    // A double click on Windows takes the space after the word along.
    const words = value.slice(selectionStart, selectionEnd).replace(/(?<=\S)\s+$/, "");
    const labels = ["[data-severity]", "[data-category]"].map((part) => marker.querySelector(part)?.value).filter(Boolean);
    box.setRangeText(`[[${[words, ...labels].join("|")}]]`, selectionStart, selectionStart + words.length, "end");
    box.focus();
  });
}
