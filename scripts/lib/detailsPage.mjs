// VS Code's extension details page removes each image and link that is not http(s), except for links within the page.
import { posix } from 'node:path';

/** A code block or span, which is kept as it is; the start of a heading; or an image or link. */
const TOKEN =
  /```[\s\S]*?```|`[^`\n]*`|^(?<level>#+) (?=(?<title>.*))|(?<image>!?)\[(?<text>[^\]\n]*)\]\((?<target>[^)\s]+)\)/gm;
const CLONE_ONLY = /<!-- clone-only -->[\s\S]*?<!-- \/clone-only -->\n*/g;

/** The fragment that GitHub gives a heading. */
function createSlug(title) {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

function createAnchorId(path, fragment) {
  return createSlug(`${path}-${fragment ?? ''}`);
}

/** The project path and the fragment of a relative link in the file at `pagePath`. */
function resolveTarget(pagePath, target) {
  const [path, fragment] = target.split('#');
  return { path: path ? posix.join(posix.dirname(pagePath), path) : pagePath, fragment };
}

/** Links to `includedPaths` lead to anchors in the page. Other relative links become text, and images are removed. */
function convertPage(pagePath, markdown, includedPaths) {
  return markdown.replace(CLONE_ONLY, '').replace(TOKEN, (match, ...args) => {
    const { level, title, image, text, target } = args.at(-1);
    if (level) return `${match}<span id="${createAnchorId(pagePath, level === '#' ? '' : title)}"></span>`;
    if (target === undefined || /^https?:/.test(target)) return match;
    if (image) return '';
    const { path, fragment } = resolveTarget(pagePath, target);
    return includedPaths.includes(path) ? `[${text}](#${createAnchorId(path, fragment)})` : text;
  });
}

/** The Markdown file at `pagePath`, followed by those that it links to if `appendsLinkedPages`. */
export function buildDetailsPage(pagePath, readText, { appendsLinkedPages }) {
  const targets = [...readText(pagePath).matchAll(TOKEN)].flatMap(({ groups }) => groups.target ?? []);
  const linkedPaths = targets
    .filter((target) => appendsLinkedPages && !/^https?:/.test(target))
    .map((target) => resolveTarget(pagePath, target).path)
    .filter((path) => path.endsWith('.md') && path !== pagePath);
  // By last mention, so that the table of contents at the end of the README sets the order.
  const paths = [pagePath, ...linkedPaths.filter((path, index) => linkedPaths.lastIndexOf(path) === index)];
  return paths.map((path) => convertPage(path, readText(path), paths)).join('\n');
}
