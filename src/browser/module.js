// Starts the WebAssembly module, and passes bytes to and from it.
/* global PLAYER, NETWORK */
/* exported hostOf, connect */

/** @param {string} text */
function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

/** @param {() => number} cancelled Not zero once a search must stop. */
function hostOf(cancelled = () => 0) {
  return { host: { now: () => performance.now(), cancelled } };
}

/**
 * An instance's functions, and the way to call those that take bytes or JSON.
 * @param {WebAssembly.Instance} instance
 */
function functionsOf(instance) {
  const inside = /** @type {ModuleExports} */ (/** @type {unknown} */ (instance.exports));
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  // Any call may grow the memory, which leaves earlier views of it empty.
  /** @type {(start: number, length: number) => Uint8Array} */
  const view = (start, length) => new Uint8Array(inside.memory.buffer, start, length);

  /** @type {(work: () => number, bytes: Uint8Array) => any} */
  function call(work, bytes) {
    view(inside.room(bytes.length), bytes.length).set(bytes);
    const hasWorked = work();
    const answer = decoder.decode(view(inside.answer_start(), inside.answer_length()));
    if (!hasWorked) throw new Error(answer);
    return JSON.parse(answer);
  }

  /** @type {(work: () => number, text: string) => any} */
  const send = (work, text) => call(work, encoder.encode(text));
  return { inside, call, send };
}

/**
 * Gives a new instance its player.
 * @param {WebAssembly.Instance} instance
 */
function connect(instance) {
  const { inside, call, send } = functionsOf(instance);
  if (NETWORK !== null) call(inside.load_network, fromBase64(NETWORK));
  return {
    facts: send(inside.load_player, PLAYER.json),
    ask: (/** @type {object} */ request) => send(inside.ask, JSON.stringify(request)),
    score: inside.score,
  };
}
