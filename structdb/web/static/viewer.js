// Every page works without this. It adds the keys and the panel of a sentence's features.
const all = (selector) => [...document.querySelectorAll(selector)];
const inspector = document.querySelector("#inspector");
const SENTENCE = ".text .body > [id]";
const USUAL_LENGTH = { words: 300, sentences: 10, percent: 10 };
let selected = null;
let request = null;

function select(sentence) {
  selected?.classList.remove("selected");
  selected = sentence;
  sentence.classList.add("selected");
  sentence.tabIndex = -1;
  sentence.focus({ preventScroll: true });
}

function remember(sentence) {
  const url = new URL(location);
  url.hash = sentence?.id ?? "";
  if (sentence) url.searchParams.set("s", sentence.id.slice(1));
  else url.searchParams.delete("s");
  const part = document.querySelector(".toolbar [name=page]");
  if (part) url.searchParams.set("page", part.value);
  history.replaceState(null, "", url);
}

async function inspect(sentence) {
  select(sentence);
  remember(sentence);
  const content = inspector.querySelector("div");
  content.textContent = "Working out its features…";
  inspector.hidden = false;
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    const response = await fetch(document.querySelector("main").dataset.sentence + location.search, { signal });
    const wait = response.headers.get("Retry-After");
    if (wait) setTimeout(() => signal.aborted || inspector.hidden || inspect(sentence), wait * 1000);
    // An error page holds its message under the same id.
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    content.replaceChildren(page.querySelector("#message"));
  } catch {
    if (!signal.aborted) content.textContent = "The viewer does not answer. Is structdb serve still running?";
  }
}

function close() {
  inspector.hidden = true;
  remember(null);
  selected?.focus({ preventScroll: true });
}

// From the selected sentence if that is in sight, else from what is.
function move(candidates, forward) {
  const top = (element) => element.getBoundingClientRect().top;
  const inSight = selected && selected.getBoundingClientRect().bottom > 0 && top(selected) < innerHeight;
  const side = forward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = (forward ? candidates : candidates.reverse()).find((sentence) =>
    inSight ? selected.compareDocumentPosition(sentence) & side : top(sentence) > 0 === forward,
  );
  if (!next) return false;
  next.scrollIntoView({ block: "center" });
  if (inspector.hidden) select(next);
  else inspect(next);
  return true;
}

function onKey(event) {
  if (event.key === "Escape" && !inspector.hidden) return close();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  // On a keyboard of another script, the key's place stands for its letter.
  const key = (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  if (key === "j" || key === "k") move(all(SENTENCE), key === "j");
  if ((key === "n" || key === "p") && !move(all(`${SENTENCE}:has(mark)`), key === "n")) {
    document.getElementById(key === "n" ? "next-highlight" : "previous-highlight")?.click();
  }
  if (event.key === "Enter" && event.target.matches(SENTENCE)) {
    inspect(event.target);
    inspector.focus();
  }
}

// Applying new settings keeps the reader's place, and the open panel.
function keepPlace({ target: form }) {
  const edge = form.getBoundingClientRect().bottom;
  const first = all(".text span[id]").find((sentence) => sentence.getBoundingClientRect().top > edge);
  const scrolled = document.querySelector(".text").getBoundingClientRect().top < edge;
  form.action = location.pathname + (scrolled && first ? `#from-${first.id}` : "");
  form.querySelector("[name=s]")?.remove();
  if (inspector.hidden) return;
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "s", value: selected.id.slice(1) }));
}

function followOutline() {
  const outline = document.querySelector(".outline");
  const headings = all(".text > [id]");
  addEventListener("scroll", () => {
    const heading = headings.findLast((one) => one.getBoundingClientRect().top < innerHeight / 4);
    const link = heading && outline.querySelector(`a[href="#${heading.id}"]`);
    if (!link || link.ariaCurrent) return;
    outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.ariaCurrent = "location";
    const offset = link.offsetTop - outline.scrollTop;
    if (offset < 0 || offset > outline.clientHeight - 40) outline.scrollTop = link.offsetTop - outline.clientHeight / 3;
  });
}

if (inspector) {
  if (matchMedia("(max-width: 72rem)").matches) all(".outline details").forEach((part) => (part.open = false));
  else followOutline();
  if (matchMedia("(max-width: 48rem)").matches) all(".side details").forEach((part) => (part.open = false));
  document.addEventListener("keydown", onKey);
  document.querySelector(".toolbar")?.addEventListener("submit", keepPlace);
  document.querySelector(".toolbar [name=unit]")?.addEventListener("change", ({ target: unit }) => {
    const length = unit.form.elements.budget;
    if (length.value === length.defaultValue) length.value = USUAL_LENGTH[unit.value];
  });
  document.querySelector(".side").addEventListener("click", ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed) target.closest(".summary li")?.querySelector("a").click();
  });
  inspector.querySelector("button").addEventListener("click", close);
  document.querySelector(".text").addEventListener("click", (event) => {
    const sentence = event.target.closest(SENTENCE);
    if (sentence && getSelection().isCollapsed) inspect(sentence);
  });
  const named = document.getElementById(`s${new URLSearchParams(location.search).get("s")}`);
  const from = location.hash.startsWith("#from-") && document.getElementById(location.hash.slice(6));
  if (from) scrollBy(0, from.getBoundingClientRect().top - document.querySelector(".toolbar").offsetHeight - 8);
  const linked = document.getElementById(location.hash.slice(1));
  if (linked && linked !== named) {
    if (linked.matches(SENTENCE)) select(linked);
  } else {
    if (!from) named?.scrollIntoView({ block: "center" });
    if (named?.matches(SENTENCE)) inspect(named);
  }
}

document.querySelector("textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});
