// Preloaded into server-everything, which listens on every interface and takes its port from a variable.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function (_port, callback) {
  this.once("listening", () => process.send(this.address().port));
  return listen.call(this, 0, "127.0.0.1", callback);
};
