/** What links, and the actions that several controls share, do to the view. */

import type { OpenOptions } from '../../src/api/info';
import type { Link } from '../../src/api/link';
import type { ItemRef, LaneId } from '../../src/api/references';
import type { Scope, TimeRange } from '../../src/api/selection';
import { sendUserRequest } from '../host/engine';
import { revealLane } from '../timeline/lanes';
import { pushHistory } from './history';
import {
  breadcrumbs,
  openPage,
  openTab,
  PROFILE_TAB,
  panelMaximized,
  profileChoice,
  SELECTION_TAB,
  setBreadcrumbs,
} from './panel';
import { createRange, expandWithMargin } from './ranges';
import { chosenRange, pickedDetails, pickedItem, scope, selectedRange } from './selection';
import { info, loadedRange, openOptions } from './session';
import { setView } from './view';

export function followLink(link: Link): void {
  pushHistory(() => {
    switch (link.to) {
      case 'source':
        void sendUserRequest('openSource', { frame: link.frame });
        break;
      case 'page':
        openPage(link.page);
        if (link.range) setView(expandWithMargin(link.range));
        break;
      case 'profile':
        profileChoice.value = {
          kind: link.kind === 'gc' ? (info.value?.gcProfileKind ?? 'gc') : link.kind,
          granularity: profileChoice.value.granularity,
        };
        if (link.scope) scope.value = link.scope;
        openTab(PROFILE_TAB);
        break;
      case 'timeline':
        panelMaximized.value = false;
        setView(expandWithMargin(link.range));
        if (link.select) chosenRange.value = link.range;
        if (link.item) pickedItem.value = { item: link.item, lane: link.lane };
        if (link.lane) void revealLane(link.lane);
    }
  });
}

/** Shows a variant of the current page, which replaces it in the breadcrumbs. */
export function replacePage(link: Link): void {
  if (link.to === 'page') pushHistory(() => setBreadcrumbs(breadcrumbs.value.with(-1, link.page)));
  else followLink(link);
}

/** Picks an item on the timeline, and shows its details. */
export function selectItem({ item, lane }: { item: ItemRef; lane: LaneId }): void {
  pickedItem.value = { item, lane };
  openTab(SELECTION_TAB);
}

export function selectRange(range: TimeRange | undefined): void {
  pushHistory(() => {
    chosenRange.value = range && createRange(range.fromNs, range.toNs);
  });
}

export function setScope(chosen: Scope | undefined): void {
  pushHistory(() => {
    scope.value = chosen;
  });
}

export function showAll(): void {
  pushHistory(() => setView(loadedRange.value));
}

export function fitSelection(): void {
  const range = pickedDetails.value?.range ?? selectedRange.value ?? loadedRange.value;
  pushHistory(() => setView(expandWithMargin(range)));
}

/** Clears one thing at a time, the narrowest first. */
export function clearSelection(): void {
  pushHistory(() => {
    const narrowest = [pickedItem, chosenRange, scope].find((part) => part.value);
    if (narrowest) narrowest.value = undefined;
  });
}

export function reopenTrace(change: OpenOptions): void {
  void sendUserRequest('reopen', { options: { ...openOptions.value, ...change } });
}
