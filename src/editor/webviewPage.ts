import { randomUUID } from 'node:crypto';
import { Uri, type Webview } from 'vscode';

/** Loads the view, which may run its own script and nothing else, and has no network. */
export function showPage(webview: Webview, extensionUri: Uri): void {
  const dist = Uri.joinPath(extensionUri, 'dist');
  const getAssetUri = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(dist, name));
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>GC Lens</title>
    <link rel="stylesheet" href="${getAssetUri('webview.css')}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${getAssetUri('webview.js')}"></script>
  </body>
</html>`;
}
