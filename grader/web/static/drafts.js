// What is typed or ticked in a form, and not yet sent, is kept while the teacher looks elsewhere.
for (const form of document.querySelectorAll("form[data-draft]")) {
  const key = `${location.pathname} ${form.dataset.draft}`;
  const draft = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const keep = (name, value) => {
    draft[name] = value;
    sessionStorage.setItem(key, JSON.stringify(draft));
  };
  for (const input of form.querySelectorAll("input:not([type=hidden])")) {
    if (input.type === "radio") {
      if (input.name in draft) input.checked = draft[input.name] === input.value;
      input.addEventListener("input", () => keep(input.name, input.value));
      continue;
    }
    const isBox = input.type === "checkbox";
    const name = isBox ? `${input.name} ${input.value}` : input.name;
    const property = isBox ? "checked" : "value";
    if (name in draft) input[property] = draft[name];
    input.addEventListener("input", () => keep(name, input[property]));
  }
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
