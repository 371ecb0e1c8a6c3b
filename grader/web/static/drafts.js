// What is typed or ticked in a form, and not yet sent, is kept while the teacher looks elsewhere.
for (const form of document.querySelectorAll("form[data-draft]")) {
  const key = `${location.pathname} ${form.dataset.draft}`;
  const draft = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  for (const input of form.querySelectorAll("input:not([type=hidden])")) {
    const isBox = input.type === "checkbox";
    const name = isBox ? `${input.name} ${input.value}` : input.name;
    const property = isBox ? "checked" : "value";
    if (name in draft) input[property] = draft[name];
    input.addEventListener("input", () => {
      draft[name] = input[property];
      sessionStorage.setItem(key, JSON.stringify(draft));
    });
  }
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
