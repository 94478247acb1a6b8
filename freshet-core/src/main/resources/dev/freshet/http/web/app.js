// Requests and their failures, and what all pages share.
const edition = new URL(document.currentScript.src).search;
const assets = new Map();
let typed = false;

/** Loads a script or a style sheet, once. */
function need(file) {
  if (!assets.has(file)) {
    const url = `/assets/${file}${edition}`;
    const element = file.endsWith(".css")
      ? Object.assign(document.createElement("link"), { rel: "stylesheet", href: url })
      : Object.assign(document.createElement("script"), { src: url });
    assets.set(file, new Promise((loaded) => (element.onload = loaded)));
    document.head.prepend(element);
  }
  return assets.get(file);
}

/** Sets up each element that matches, on the page now or in any part that comes later. */
function each(selector, setUp) {
  htmx.onLoad((root) => [root, ...root.querySelectorAll(selector)].filter((it) => it.matches(selector)).forEach(setUp));
}

/** Handles an event on any element that matches. */
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function notice(text) {
  const element = Object.assign(document.createElement("p"), { className: "problem notice bad", textContent: text });
  element.role = "alert";
  return element;
}

function toast(text) {
  document.querySelector(".toast")?.remove();
  const element = notice(text);
  const close = Object.assign(document.createElement("button"), { className: "small", textContent: "Close", onclick: () => element.remove() });
  element.classList.add("toast");
  element.append(close);
  document.body.append(element);
}

/** A form stays as it was typed, and shows the cause beside its buttons. */
function showProblem(source, target, text) {
  const scope = source.closest("[data-scope], form:not([hx-get])");
  if (scope) {
    const place = scope.querySelector(":scope > .actions, :scope > .footer") ?? scope.querySelector("#guesses");
    const problem = notice(text);
    place ? place.before(problem) : scope.append(problem);
    problem.scrollIntoView({ block: "nearest" });
    if (target !== source) target.classList.add("outdated");
  } else if (source.matches("button, select") && target === source) {
    toast(text);
  } else if (source.matches("[hx-trigger^=every], input") || target.id === "tab") {
    toast(text);
  } else {
    target.replaceChildren(notice(text));
  }
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (document.body.dataset.csrf) detail.headers["X-CSRF-Token"] = document.body.dataset.csrf;
});

function showConfirmation(text, label, onConfirm) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = text;
  dialog.querySelector("[value=yes]").textContent = label;
  dialog.returnValue = "no";
  dialog.onclose = () => dialog.returnValue === "yes" && onConfirm();
  dialog.showModal();
}

/** Repeats a refused request with the same fields, and with the parameter that confirms it. */
function repeatConfirmed({ requestConfig, target }, parameter) {
  const url = new URL(requestConfig.path, location.href);
  url.searchParams.set(parameter, "true");
  htmx.ajax(requestConfig.verb, url.pathname + url.search, { source: requestConfig.elt, target, values: requestConfig.formData });
}

document.addEventListener("htmx:confirm", (event) => {
  const { elt, question, issueRequest } = event.detail;
  const pollsInVain = elt.matches("[hx-trigger^=every]") && (document.hidden || elt.querySelector(":focus-visible") || !getSelection().isCollapsed);
  const repeats = elt.matches(".htmx-request:not([hx-sync])");
  if (pollsInVain || repeats || question) event.preventDefault();
  if (question && !repeats) showConfirmation(question, elt.textContent.trim() || elt.ariaLabel, () => issueRequest(true));
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const source = detail.requestConfig.elt;
  source.closest("[data-scope], form")?.querySelectorAll(".problem").forEach((old) => old.remove());
  detail.target.classList.remove("outdated");
  if (detail.xhr.getResponseHeader("Freshet-Problem") || detail.isError) {
    detail.shouldSwap = detail.isError = false;
    const text = detail.xhr.status === 200 ? detail.xhr.responseText : `The server answered ${detail.xhr.status}. Try again`;
    const parameter = detail.xhr.getResponseHeader("Freshet-Confirm");
    if (parameter) showConfirmation(text, "Continue anyway", () => repeatConfirmed(detail, parameter));
    else showProblem(source, detail.target, text);
  }
});

document.addEventListener("htmx:sendError", () => toast("The server cannot be reached. What you typed is still here."));
document.addEventListener("input", () => (typed = true));

// A run that ends changes what the page shows, unless that would lose what was typed.
each("[data-reload]", () => typed || location.reload());
on("click", "[data-reload-now]", () => location.reload());
on("click", "[data-copy]", (button) => {
  button.previousElementSibling.select();
  document.execCommand("copy");
  button.textContent = "Copied";
});

each("time[datetime]", (time) => {
  const date = new Date(time.dateTime);
  const exact = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  if (time.dataset.exact === undefined) time.title = exact;
  else time.textContent = time.dataset.exact === "time" ? date.toLocaleTimeString() : exact;
});

function closeMenus(except) {
  document.querySelectorAll("details.menu[open]").forEach((menu) => (menu.open = menu === except));
}
document.addEventListener("click", ({ target }) => closeMenus(target.closest(".menu > div > a") ? null : target.closest("details.menu")));
on("keydown", "details.menu[open]", (menu, event) => {
  if (event.key === "Escape") {
    closeMenus();
    menu.querySelector("summary").focus();
  }
});
// A menu opens to the left of its button, unless that is off the screen.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".menu[open]") && target.lastElementChild.getBoundingClientRect().left < 0) target.classList.add("left");
}, true);
each(".tabs [aria-current], .sidebar [aria-current]", (link) => (link.parentElement.scrollLeft = link.offsetLeft - 100));
