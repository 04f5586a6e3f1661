const { pool, frames } = JSON.parse(getElement("data").textContent);
const FLIGHT_STEP_MS = 35;
const slider = getElement("slider");
const lastIndex = frames.length - 1;
const roundButtons = new Map();
let frameIndex = 0;
let isPlaying = false;
let timer;

/** Return the SVG markup of the figures at `indices` in the pool. */
const getMarkup = (indices) => indices.map((index) => pool[index]).join("");
/** Call `callback` after `delayMs`, divided by the playback speed. */
const scheduleCallback = (delayMs, callback) => (timer = setTimeout(callback, delayMs / getElement("speed").value));

/** Show the frame at `index`, clamped to the valid range. If `animate` is true, play its flight first. */
function showFrame(index, animate = false) {
  clearTimeout(timer);
  frameIndex = Math.min(Math.max(index, 0), lastIndex);
  const frame = frames[frameIndex];
  scene.innerHTML = getMarkup(frame.figures);
  slider.value = frameIndex;
  getElement("count").value = `${frameIndex + 1} / ${frames.length}`;
  getElement("back").disabled = frameIndex === 0;
  getElement("next").disabled = frameIndex === lastIndex;
  markCurrent(getElement("rounds"), roundButtons.get(frame.round));
  markCurrent(log, log.children[frameIndex]);
  scrollToItem(log, log.children[frameIndex]);
  if (frameIndex === lastIndex) setPlaying(false);
  showFlightStep(frame, animate ? 0 : frame.flight.length);
}

/** Show flight step `step` of `frame` instead of the actor's figures, and schedule the next step or frame. */
function showFlightStep(frame, step) {
  const isAnimating = step < frame.flight.length;
  overlay.innerHTML = isAnimating ? getMarkup(frame.flight[step]) : "";
  for (const figure of scene.querySelectorAll(`[data-unit="${frame.actor}"]:not(.panel)`)) {
    figure.classList.toggle("animating", isAnimating);
  }
  if (isAnimating) scheduleCallback(FLIGHT_STEP_MS, () => showFlightStep(frame, step + 1));
  else if (isPlaying) scheduleCallback(frame.duration_ms, () => showFrame(frameIndex + 1, true));
}

/** Set the playback flag and the label of its button. */
function setPlaying(enabled) {
  isPlaying = enabled;
  getElement("play").textContent = enabled ? "Pause" : "Play";
}

/** Pause playback and show the frame at `index`. */
function seekFrame(index, animate) {
  setPlaying(false);
  showFrame(index, animate);
}

/** Pause or resume playback. Resuming at the last frame restarts from the first. */
function togglePlaying() {
  setPlaying(!isPlaying);
  showFrame(isPlaying ? (frameIndex + 1) % frames.length : frameIndex, isPlaying);
}

frames.forEach((frame, index) => {
  log.append(createLogItem(frame.log, () => seekFrame(index, true)));
  if (!roundButtons.has(frame.round)) {
    const button = createElement("button", "", frame.round);
    button.onclick = () => seekFrame(index);
    roundButtons.set(frame.round, button);
    getElement("rounds").append(button);
  }
});

const KEY_HANDLERS = {
  ArrowLeft: () => seekFrame(frameIndex - 1),
  ArrowRight: () => seekFrame(frameIndex + 1, frameIndex < lastIndex),
  Home: () => seekFrame(0),
  End: () => seekFrame(lastIndex),
  " ": togglePlaying,
};
document.onkeydown = (event) => {
  if (event.key in KEY_HANDLERS && !event.altKey && !event.target.matches("select, [type=checkbox]")) {
    event.preventDefault();
    KEY_HANDLERS[event.key]();
  }
};
getElement("back").onclick = KEY_HANDLERS.ArrowLeft;
getElement("next").onclick = KEY_HANDLERS.ArrowRight;
getElement("play").onclick = togglePlaying;
slider.max = lastIndex;
slider.oninput = () => seekFrame(slider.valueAsNumber);
showFrame(0);
