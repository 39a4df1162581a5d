import type { RuntimePlugins } from '../analysis/plugin';
import { ART_PLUGIN } from './art';
import { GO_PLUGIN } from './go';
import { JVM_PLUGIN } from './jvm';

export const RUNTIME_PLUGINS: RuntimePlugins = { go: GO_PLUGIN, jvm: JVM_PLUGIN, art: ART_PLUGIN };
