// Every key stands for a link or a button that is on the page, so all of it works without keys.
let isLeaving = false;
addEventListener("submit", () => { isLeaving = true; });
addEventListener("pageshow", () => { isLeaving = false; });

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("[data-digits]") && event.key === "Enter") {
    event.preventDefault();
    if (event.target.value) event.target.nextElementSibling.click();
    return;
  }
  if (event.target.matches("input:not([type=checkbox], [type=radio])")) {
    const isDone = event.key === "Enter" && event.target.dataset.key;
    if (isDone || event.key === "Escape") {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  // A held or hurried key must not decide something that has not been seen.
  if (event.repeat || isLeaving) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) {
    const box = /^[0-9]$/.test(event.key) && document.querySelector("[data-digits]");
    if (box) {
      box.value = "";
      box.focus(); // in time for the digit to be typed there
    }
    return;
  }
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

for (const button of document.querySelectorAll("[data-comment]")) {
  button.addEventListener("click", () => {
    button.form.comment.value = button.dataset.comment;
    button.form.comment.dispatchEvent(new Event("input"));
  });
}

for (const lines of document.querySelectorAll(".lines")) {
  const first = lines.querySelector(".faulty, .removes, .adds");
  if (first) lines.scrollTop = first.offsetTop - lines.clientHeight / 3;
}
