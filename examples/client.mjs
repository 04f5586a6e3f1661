// A host for `flyer serve`, without dependencies: node examples/client.mjs [OPPONENT] [SCENARIO] [SEED]
// The host plays side A greedily from the previews. The opponent, any flyer player, plays side B.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [opponent = "scripted", scenario = "sortie/duel", seed = "0"] = process.argv.slice(2);
const server = spawn("flyer", ["serve"], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();

/** Send `request` and return its reply. Throw if the server has exited or reports an error. */
async function sendRequest(request) {
  server.stdin.write(JSON.stringify(request) + "\n");
  const { value, done } = await replies.next();
  if (done) throw new Error("flyer serve has exited");
  const reply = JSON.parse(value);
  if (!reply.ok) throw new Error(reply.error);
  return reply;
}

/** Return the option with the best preview. An interactive host would show the labels and paths instead. */
async function selectOption() {
  const { options } = await sendRequest({ command: "options" });
  const getValue = ({ preview }) => preview.ground_damage + preview.air_damage + preview.objective_gain;
  return options.reduce((best, option) => (getValue(option) > getValue(best) ? option : best));
}

try {
  let { game } = await sendRequest({ command: "new", scenario, seed });
  while (!game.over) {
    const { action } = await (game.side === 0 ? selectOption() : sendRequest({ command: "ask", player: opponent }));
    const reply = await sendRequest({ command: "apply", action });
    for (const event of reply.events) console.log(event.text);
    if (reply.game.round > game.round) {
      // The position is a complete saved game, so reloading it leaves the state unchanged.
      const { position } = await sendRequest({ command: "position" });
      await sendRequest({ command: "load", position });
    }
    game = reply.game;
  }
  console.log(`Final score: ${game.score.join(" to ")}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  server.stdin.end();
}
