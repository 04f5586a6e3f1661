// The server holds the game and the rules. This script renders its state and posts the selected action.
const HIT_RADIUS = 16; // Maximum distance from the pointer to a marker, in scene pixels.
const [optionList, menu, tooltip, instruction] = ["options", "menu", "tooltip", "instruction"].map(getElement);
let state;
let hintedAction = null;
let isViewingHistory = false;
let overlayMarkup;

/** Fetch JSON from `path`, by POST if `body` is given. Show any error, and return `{}` on a network failure. */
async function fetchJson(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  document.body.ariaBusy = "true";
  try {
    const reply = await (await fetch(path, body && post)).json();
    showError(reply.error);
    return reply;
  } catch {
    showError("The server is not responding. Is flyer play still running?");
    return {};
  } finally {
    document.body.ariaBusy = "false";
  }
}

/** Show `message`, or hide the error box if it is undefined. */
function showError(message) {
  getElement("error").hidden = !message;
  getElement("error").textContent = message ?? "";
}

/** Post a command with the current state token, unless a request is pending. */
async function postCommand(path, body = {}) {
  if (document.body.ariaBusy === "true") return;
  const reply = await fetchJson(path, { turn: state.turn, ...body });
  if (reply.state) setState(reply.state);
}

/** Store and render `newState`, replacing the log items from index `log_start`. */
function setState(newState) {
  state = newState;
  hintedAction = null;
  const start = state.log_start;
  while (log.children.length > start) log.lastChild.remove();
  log.append(...state.log.map((item, offset) => createLogItem(item, () => showKeyframe(start + offset))));
  renderState();
}

/** Render the current decision. Options without a marker are listed first. */
function renderState() {
  setViewingHistory(false);
  scene.innerHTML = state.scene;
  getElement("prompt").textContent = state.prompt;
  instruction.textContent = state.instruction;
  getElement("hint").disabled = state.over;
  getElement("undo").disabled = Boolean(state.undo_error);
  getElement("undo").title = state.undo_error || "Undo your last choice and reseed the dice (U)";
  const marked = new Set(state.markers.flatMap((marker) => marker.actions));
  const actions = state.options.map((option) => option.action);
  optionList.replaceChildren(...actions.sort((a, b) => marked.has(a) - marked.has(b)).map(createOptionButton));
  optionList.scrollTop = 0;
  log.scrollTop = log.scrollHeight;
  markCurrent(log, null);
  document.body.dataset.turn = state.turn;
}

/** Switch the controls between an earlier keyframe and the current decision. */
function setViewingHistory(enabled) {
  isViewingHistory = enabled;
  getElement("return").hidden = !enabled;
  optionList.hidden = instruction.hidden = enabled;
  menu.hidden = true;
  showPreview([]);
}

/** Fetch and show the keyframe at `index`. */
async function showKeyframe(index) {
  const reply = await fetchJson(`keyframes/${index}`);
  if (!reply.scene) return;
  setViewingHistory(true);
  scene.innerHTML = reply.scene;
  markCurrent(log, log.children[index]);
}

/** Return the option for `action`. */
const findOption = (action) => state.options.find((option) => option.action === action);
/** Post `action` as the user's choice. */
const submitAction = (action) => postCommand("choose", { action });

/** Create the button that previews and submits `action`. */
function createOptionButton(action) {
  const button = createElement("button", action === hintedAction ? "hinted" : "", findOption(action).label);
  button.dataset.action = action;
  button.onclick = async ({ detail: clickCount }) => {
    await submitAction(action);
    if (!clickCount) optionList.firstChild?.focus(); // Activated by keyboard.
  };
  button.onmouseenter = button.onfocus = () => showPreview([action], button.getBoundingClientRect());
  button.onmouseleave = button.onblur = () => showPreview([]);
  return button;
}

/** Show `popup` to the right of an anchor rectangle, or to its left if it would overflow the viewport. */
function showPopup(popup, { left, right, top }) {
  popup.hidden = false;
  const fitsOnRight = right + popup.offsetWidth + 8 < innerWidth;
  popup.style.left = `${Math.max(fitsOnRight ? right + 8 : left - popup.offsetWidth - 8, 0)}px`;
  popup.style.top = `${Math.max(Math.min(top, innerHeight - popup.offsetHeight - 4), 0)}px`;
}

/** Show the overlay and tooltip of `actions[0]` at `anchor`. If `actions` is empty, show only the hint's overlay. */
function showPreview(actions, anchor) {
  const action = actions[0] ?? (isViewingHistory ? null : hintedAction);
  const markup = action === null ? "" : findOption(action).overlay;
  if (markup !== overlayMarkup) overlay.innerHTML = overlayMarkup = markup;
  tooltip.hidden = true;
  if (!actions.length) return;
  const { label, notes } = findOption(action);
  const lines = actions.length > 1 ? [...notes, `Click to choose among ${actions.length} options here.`] : notes;
  tooltip.replaceChildren(createElement("b", "", label), ...lines.map((line) => createElement("p", "", line)));
  showPopup(tooltip, anchor);
}

/** Return the nearest marker within `HIT_RADIUS` of a mouse event, or else the marker of the targeted unit. */
function findMarker(event) {
  if (!state || isViewingHistory) return undefined;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(scene.getScreenCTM().inverse());
  const getDistance = (marker) => Math.hypot(marker.centre[0] - x, marker.centre[1] - y);
  const hits = state.markers.filter((marker) => getDistance(marker) < HIT_RADIUS);
  const [nearest] = hits.sort((a, b) => getDistance(a) - getDistance(b));
  const unit = findTargetUnit(event);
  return nearest ?? state.markers.find((marker) => unit !== null && marker.unit === unit);
}

/** Return an anchor rectangle around the pointer of a mouse event. */
const getPointerAnchor = ({ clientX, clientY }) => ({ left: clientX - 40, right: clientX + 40, top: clientY + 24 });

board.onmousemove = (event) => {
  if (!menu.hidden) return;
  const marker = findMarker(event);
  board.classList.toggle("clickable", Boolean(marker));
  if (state) showPreview(marker?.actions ?? [], getPointerAnchor(event));
};
board.onmouseleave = () => state && showPreview([]);
board.onclick = (event) => {
  const marker = findMarker(event);
  menu.hidden = true;
  if (marker?.actions.length === 1) submitAction(marker.actions[0]);
  else if (marker) {
    showPreview([]);
    menu.replaceChildren(...marker.actions.map(createOptionButton));
    showPopup(menu, getPointerAnchor(event));
  }
};

getElement("hint").onclick = async () => {
  const { action, state: newState } = await fetchJson("hint", { turn: state.turn });
  if (newState) setState(newState);
  if (action === undefined) return;
  hintedAction = action;
  renderState();
  instruction.textContent = `Hint: ${findOption(action).label}`;
  scrollToItem(optionList, optionList.querySelector(".hinted"));
};

/** Start a new game, on the other side if `swap` is true. Ask for confirmation if a game is in progress. */
function restartGame(swap) {
  if (state.over || confirm("Abandon this game?")) postCommand("restart", { swap });
}

getElement("undo").onclick = () => postCommand("undo");
getElement("restart").onclick = () => restartGame(false);
getElement("swap").onclick = () => restartGame(true);
getElement("return").onclick = renderState;
const KEY_HANDLERS = { h: () => getElement("hint").click(), u: () => getElement("undo").click(), Escape: renderState };
document.onkeydown = (event) => void (event.ctrlKey || event.metaKey || KEY_HANDLERS[event.key]?.());

fetchJson("state").then((reply) => reply.state && setState(reply.state));
