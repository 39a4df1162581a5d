// Builds on installation. From a git URL with --global, npm runs this without having installed the build's tools.
import { installDependencies } from './lib/dependencies.mjs';

// Otherwise npm reports success, and leaves a link to a temporary clone that it then deletes.
const { npm_config_global, npm_config_install_links } = process.env;
if (npm_config_global === 'true' && npm_config_install_links !== 'true' && /git-clone\w+$/.test(process.cwd())) {
  console.error('To install gclens globally from a git URL, add --install-links.');
  process.exit(1);
}
installDependencies();
await import('./build.mjs');
