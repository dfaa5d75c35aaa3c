// This activates before Knowhow, and the editor gives each extension an API object of its own.
const Module = require("node:module");

exports.activate = () => {
  const load = Module._load;
  Module._load = function (request, parent, ...rest) {
    const loaded = load.call(this, request, parent, ...rest);
    if (request === "vscode" && parent.filename.includes("knowhow.knowhow-")) delete loaded.chat;
    return loaded;
  };
};
