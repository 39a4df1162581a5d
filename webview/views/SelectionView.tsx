import type { JSX } from 'preact';
import type { LabelledLink } from '../../src/api/link';
import type { ItemDetails } from '../../src/api/timeline';
import { Note, QueryStatus, Swatch } from '../components/controls';
import { Prose } from '../components/Hover';
import { LinkList } from '../components/links';
import { getLengthNs } from '../state/ranges';
import { pickedDetails, pickedItem, pickedQuery } from '../state/selection';
import { SectionView } from './PageView';

function Details({ item }: { item: ItemDetails }): JSX.Element {
  const place = { to: 'timeline', range: item.range, lane: item.lane } as const;
  const links: LabelledLink[] = [{ label: 'Zoom to it', link: place }];
  if (getLengthNs(item.range) > 0) links.push({ label: 'Select its time', link: { ...place, select: true } });
  return (
    <>
      <div class="page-title">
        <h2>
          <Swatch colorCategory={item.colorCategory} />
          <Prose text={item.title} />
        </h2>
        <LinkList links={[...item.links, ...links]} />
      </div>
      <SectionView section={{ type: 'statistics', statistics: item.statistics }} pageTitle={item.title} />
      {item.stacks.map(({ title, frames }) => (
        <SectionView
          key={`${title}${item.item.row}`}
          section={{ type: 'stack', title, frames }}
          pageTitle={item.title}
        />
      ))}
    </>
  );
}

export function SelectionView(): JSX.Element {
  return (
    <div class="page">
      <QueryStatus query={pickedQuery} />
      {pickedDetails.value && <Details item={pickedDetails.value} />}
      {!pickedItem.value && (
        <Note>
          Nothing is picked. Click a span on the timeline, or step through a lane with the arrow keys, to see its
          details and its stack.
        </Note>
      )}
    </div>
  );
}
