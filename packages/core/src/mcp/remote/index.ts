export { authorizedFetch, signInAfresh } from "./authorization.js";
export { openRemoteWire } from "./remote-wire.js";
