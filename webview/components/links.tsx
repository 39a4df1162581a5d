import type { ComponentChildren, JSX } from 'preact';
import type { Frame } from '../../src/api/frame';
import type { LabelledLink, Link } from '../../src/api/link';
import { formatFileAndLine, formatFullLocation } from '../../src/text/frames';
import { followLink } from '../state/navigation';
import { formatShortFunction } from './frameNames';
import { runKey } from './keyboard';

interface LinkProps {
  link: Link;
  /** Out of the Tab order, since the table or chart around it has keys of its own. */
  skipped?: boolean;
  hint?: string;
  children: ComponentChildren;
}

/** The accessible name: the function and line, plus the visible `text`, which voice control matches on. */
function formatSourceLinkLabel(frame: Frame, text: string): string {
  const name = `${frame.function} ${formatFileAndLine(frame)}`;
  return name.includes(text.replace(/ \((.*)\)$/, ' $1')) ? name : `${text}, ${name}`;
}

/** Has no `href`, so text from a trace can never be opened as a URL. */
export function LinkTo({ link, skipped, hint, children }: LinkProps): JSX.Element {
  const frame = link.to === 'source' ? link.frame : undefined;
  return (
    <span
      class="link"
      role="link"
      tabIndex={skipped ? -1 : 0}
      aria-label={frame && formatSourceLinkLabel(frame, typeof children === 'string' ? children : '')}
      data-hint={frame ? `${frame.function}\n${formatFullLocation(frame)}` : hint}
      onClick={(event) => {
        event.stopPropagation();
        followLink(link);
      }}
      onKeyDown={(event) => runKey(event, { Enter: () => followLink(link) })}
    >
      {children}
    </span>
  );
}

export function FrameLink({ frame }: { frame: Frame }): JSX.Element {
  return (
    <LinkTo link={{ to: 'source', frame: { function: frame.function, file: frame.file, line: frame.line } }}>
      <span class="frame-name">
        <span class="code clipped">{formatShortFunction(frame.function)}</span>
        <span class="location"> {formatFileAndLine(frame)}</span>
      </span>
    </LinkTo>
  );
}

export function LinkList({ links }: { links: LabelledLink[] }): JSX.Element {
  return (
    <>
      {links.map(({ label, link }) => (
        <LinkTo key={label} link={link}>
          {label}
        </LinkTo>
      ))}
    </>
  );
}
