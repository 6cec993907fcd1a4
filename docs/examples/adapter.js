// A few metrics in JavaScript, and all that refmlc needs in order to judge them.
//
//     refmlc check --command "node docs/examples/adapter.js"

const readline = require("node:readline");

// The code under test.

class Undefined extends Error {}

const sum = (values) => values.reduce((total, value) => total + value, 0);

function softmax(z) {
  const top = z.reduce((a, b) => Math.max(a, b));
  const powers = z.map((x) => Math.exp(x - top));
  const total = sum(powers);
  return powers.map((power) => power / total);
}

function macroF1(truth, predicted, weights) {
  const scores = [...new Set([...truth, ...predicted])].flatMap((label) => {
    const weigh = (holds) => sum(weights.filter((_, row) => holds(row)));
    const hits = weigh((row) => truth[row] === label && predicted[row] === label);
    const total = weigh((row) => truth[row] === label) + weigh((row) => predicted[row] === label);
    return total ? [(2 * hits) / total] : []; // A class of no weight is not in the data.
  });
  return sum(scores) / scores.length;
}

function auroc(truth, scores) {
  const counts = new Map(scores.map((score) => [score, [0, 0]]));
  truth.forEach((label, row) => counts.get(scores[row])[label]++);
  let [below, positives, wins] = [0, 0, 0];
  for (const [, [negative, positive]] of [...counts].sort(([a], [b]) => a - b)) {
    wins += positive * (below + negative / 2);
    below += negative;
    positives += positive;
  }
  if (!below || !positives) throw new Undefined("there is only one class");
  return wins / (below * positives);
}

const logLoss = (truth, p) =>
  -sum(truth.map((label, row) => (label ? Math.log(p[row]) : Math.log1p(-p[row])))) / truth.length;

// The protocol. Each line of `claims` is a declaration, and the code that answers for it.

const claims = [
  [{ function: "softmax" }, softmax],
  [{ function: "f1_score", average: "macro", weighted: true }, macroF1],
  [{ function: "auroc" }, auroc],
  [{ function: "log_loss", name: "logLoss" }, logLoss],
];

// JSON has no infinity and no NaN, so they travel as text.
const special = ["Infinity", "-Infinity", "NaN"];
const decode = (_, value) => (special.includes(value) ? Number(value) : value);
const encode = (_, value) => (typeof value === "number" && !isFinite(value) ? `${value}` : value);

function answer(request) {
  if ("protocol" in request) return { protocol: 1, implements: claims.map(([claim]) => claim) };
  try {
    return { value: claims[request.claim][1](...request.args, request.options.sample_weight) };
  } catch (error) {
    return { [error instanceof Undefined ? "undefined" : "error"]: String(error.message) };
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line, decode);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }, encode));
});
