// Serves `virtual:/NAME/…` from the folder that VIRTUAL_FOLDERS gives for NAME. The URI's path is not a real one, so
// code that reads it with `node:fs` finds nothing. No change is ever reported, as with many real providers.
const vscode = require("vscode");

const folders = JSON.parse(process.env.VIRTUAL_FOLDERS);
const disk = vscode.workspace.fs;

function real(uri) {
  const [, name, ...rest] = uri.path.split("/");
  if (!Object.hasOwn(folders, name)) throw vscode.FileSystemError.FileNotFound(uri);
  return vscode.Uri.joinPath(vscode.Uri.file(folders[name]), ...rest);
}

exports.activate = (context) => {
  const provider = {
    onDidChangeFile: new vscode.EventEmitter().event,
    watch: () => new vscode.Disposable(() => {}),
    stat: (uri) => disk.stat(real(uri)),
    readDirectory: (uri) => disk.readDirectory(real(uri)),
    readFile: (uri) => disk.readFile(real(uri)),
    createDirectory: (uri) => disk.createDirectory(real(uri)),
    writeFile: (uri, content) => disk.writeFile(real(uri), content),
    delete: (uri, options) => disk.delete(real(uri), options),
    rename: (from, to, options) => disk.rename(real(from), real(to), options),
  };
  context.subscriptions.push(
    vscode.workspace.registerFileSystemProvider("virtual", provider, { isCaseSensitive: true }),
  );
};
