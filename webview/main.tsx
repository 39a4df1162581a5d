import '@vscode/codicons/dist/codicon.css';
import './styles/index.css';
import { render } from 'preact';
import { App } from './layout/App';
import { restoreFocusOnReturn } from './layout/focus';
import { listenForKeys } from './layout/keys';
import { attachToEditor } from './state/attach';

render(<App />, document.getElementById('root') as HTMLElement);
listenForKeys();
restoreFocusOnReturn();
attachToEditor();
