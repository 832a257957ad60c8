// Small behaviours that any manager's page asks for with a data attribute.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(button.dataset.copy);
    const label = button.textContent;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  } else {
    // Browsers have no clipboard API on plain HTTP.
    prompt("Copy this:", button.dataset.copy);
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-fill]");
  if (!button) return;
  for (const [name, value] of new URLSearchParams(button.dataset.fill)) button.form.elements[name].value = value;
  button.form.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => target.closest("form[data-autosubmit]")?.requestSubmit());
