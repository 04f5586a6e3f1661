// Scenes arrive as SVG that Python has escaped. All other text is inserted as text nodes.

/** Return the element with the given `id`. */
const getElement = (id) => document.getElementById(id);
const [board, scene, overlay, log] = ["board", "scene", "overlay", "log"].map(getElement);

/** Create an element. Children that are not nodes become text nodes. */
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** Create the paragraph for a `LogEntry` tuple. Dice of at least `need` are highlighted. */
function createLogLine([, text, dice, need, suffix]) {
  const faces = dice.map((face) => createElement("span", need && face >= need ? "die passed" : "die", face));
  return createElement("p", "", text, " ", ...faces, " ", createElement("span", "suffix", suffix));
}

/** Create the list item for a keyframe, from the output of `format_log_item`. */
function createLogItem({ kind, entries, summary }, onClick) {
  const item = createElement("li", kind, ...(summary ? [createElement("p", "", summary)] : entries.map(createLogLine)));
  if (summary) item.title = entries.map(([, text]) => text).join("\n");
  else if (entries.length) item.classList.add(`side-${entries[0][0]}`);
  item.onclick = onClick;
  return item;
}

/** Move the `current` class within `parent` to `child`, or clear it if `child` is null. */
function markCurrent(parent, child) {
  parent.querySelector(".current")?.classList.remove("current");
  child?.classList.add("current");
}

/** Scroll `list` to centre `item`, without scrolling the page. */
function scrollToItem(list, item) {
  list.scrollTop += item.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
}

/** Return the id of the unit that a mouse event targets, or null. */
function findTargetUnit(event) {
  const unit = event.target.closest("[data-unit]")?.dataset.unit;
  return unit === undefined ? null : Number(unit);
}

board.addEventListener("mouseover", (event) => {
  const unit = findTargetUnit(event);
  for (const arcs of scene.querySelectorAll(".hover")) {
    arcs.classList.toggle("visible", Number(arcs.dataset.unit) === unit);
  }
});

getElement("layers").onchange = ({ target }) => board.classList.toggle(`no-${target.value}`, !target.checked);
