// Sends files as soon as they are chosen or dropped anywhere on the page, a folder with its paths.

const zone = () => document.querySelector("form[data-drop]");

async function* filesIn(entry) {
  if (entry.isFile) {
    yield [await new Promise((found, failed) => entry.file(found, failed)), entry.fullPath.slice(1)];
    return;
  }
  const reader = entry.createReader();
  // A folder is listed a batch at a time.
  for (let batch; (batch = await new Promise((found, failed) => reader.readEntries(found, failed))).length; ) {
    for (const inner of batch) if (!inner.name.startsWith(".")) yield* filesIn(inner);
  }
}

function send(form) {
  const files = [...form.elements.files.files];
  const status = form.querySelector("[role=status]");
  if (!files.length) return;
  if (files.reduce((sum, file) => sum + file.size, 0) > form.dataset.limit || files.length > 100) {
    status.textContent = `That is over ${form.dataset.limit / 2 ** 20} MB or 100 files. Pack them as a ZIP first.`;
    status.className = "notice error";
    return;
  }
  status.textContent = `Reading ${files.length === 1 ? files[0].name : `${files.length} files`}…`;
  form.ariaBusy = "true";
  form.requestSubmit();
}

function setPaths(form, paths) {
  form.querySelectorAll("[name=paths]").forEach((field) => field.remove());
  for (const value of paths) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "paths", value }));
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-drop] [type=file]")) return;
  setPaths(target.form, []);
  send(target.form);
});

document.addEventListener("dragover", (event) => {
  if (!zone() || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone().classList.add("over");
});

document.addEventListener("dragleave", () => zone()?.classList.remove("over"));

document.addEventListener("drop", async (event) => {
  const form = zone();
  if (!form || !event.dataTransfer.files.length) return;
  event.preventDefault();
  form.classList.remove("over");
  // The event's data is gone after the first wait.
  const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) for await (const inner of filesIn(entry)) found.push(inner);
    else if (file) found.push([file, file.name]);
  }
  const chosen = new DataTransfer();
  for (const [file] of found) chosen.items.add(file);
  form.elements.files.files = chosen.files;
  setPaths(form, found.map(([, path]) => path));
  send(form);
});
