"""A rater at the editor, for browser tests. Every click, drag and key press is counted as an action."""

from playwright.sync_api import expect

# The box of the nth occurrence of some words in an element, whatever spans the marks have cut it into.
BOX = """(element, [words, nth]) => {
  let from = -1;
  for (let n = 0; n <= nth; n++) from = element.textContent.indexOf(words, from + 1);
  if (from < 0) throw new Error(`"${words}" is not in "${element.textContent}"`);
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = new Range();
  for (let at = 0; walker.nextNode(); at += walker.currentNode.length) {
    const node = walker.currentNode, to = from + words.length;
    if (at <= from && from < at + node.length) range.setStart(node, from - at);
    if (at < to && to <= at + node.length) range.setEnd(node, to - at);
  }
  const { left, right, top, bottom } = range.getClientRects()[0];
  return { left, right, x: (left + right) / 2, y: (top + bottom) / 2 };
}"""


class Editor:
    def __init__(self, page):
        self.page = page
        self.actions = 0

    @classmethod
    def start(cls, page, link):
        """Follow a rater's link (or a Rater's) and open the first work on their home page."""
        page.goto(link if isinstance(link, str) else f"/rate/link/{link.token}/")
        page.locator("main .primary").first.click()
        return cls(page).ready()

    def ready(self):
        expect(self.text()).to_be_focused(timeout=20_000)
        return self

    def reload(self):
        self.page.reload()
        return self.ready()

    def text(self, side="target"):
        return self.page.locator(
            ".line.current .source .text" if side == "source" else ".cell.current > .text:not(.apart)"
        )

    @property
    def status(self):
        return self.page.locator("#status")

    @property
    def hint(self):
        return self.page.locator("#hint")

    @property
    def finished(self):
        """No document is on the page: the rater has come to the end, or must wait for the network."""
        # This shows until the next document has loaded, which on a busy machine comes after the last key.
        expect(self.page.get_by_text("One moment…")).to_have_count(0, timeout=20_000)
        return self.page.locator(".pause").is_visible()

    def saved(self):
        """Wait until the server has everything that was confirmed."""
        expect(self.status).to_have_text("All saved", timeout=20_000)

    def press(self, *keys):
        for key in keys:
            self.actions += 1
            self.page.keyboard.press(key)

    def click(self, name, role="button"):
        self.actions += 1
        self.page.get_by_role(role, name=name).first.click()

    def confirm(self):
        self.press("Enter")

    def post_edit(self, text):
        """Replace the current translation and confirm it."""
        self.text().fill(text)
        self.confirm()

    def box(self, words, side="target", nth=0):
        return self.text(side).evaluate(BOX, [words, nth])

    def point(self, words, side="target", nth=0):
        self.actions += 1
        box = self.box(words, side, nth)
        self.page.mouse.click(box["x"], box["y"])

    def drag(self, start, end):
        """Between two points `(x, y)`."""
        self.actions += 1
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def drag_over(self, first, last, side="target"):
        start, end = self.box(first, side), self.box(last, side)
        self.drag((start["x"], start["y"]), (end["x"], end["y"]))

    def mark(self, word, key, side="target"):
        """`key` is the category's, with Shift for major: "Shift+M" is a major mistranslation."""
        self.point(word, side)
        self.press(key)
