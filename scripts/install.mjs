// The first step of `npm start`, `npm test` and `npm run package`, so that each works alone in a fresh clone.
import { installDependencies } from './lib/dependencies.mjs';

installDependencies();
