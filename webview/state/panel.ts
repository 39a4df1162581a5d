/** The panel under the timeline: its tabs and the breadcrumbs of each. */
import { computed } from '@preact/signals';
import type { Tab } from '../../src/api/info';
import type { ProfileQuery } from '../../src/api/profile';
import type { PageRef } from '../../src/api/references';
import { createPersistedSignal } from './persistedSignal';
import { info } from './session';

/** The two tabs that the view composes itself. */
export const PROFILE_TAB: Tab = { title: 'Profile', page: { name: '#profile' } };
export const SELECTION_TAB: Tab = { title: 'Selection', page: { name: '#selection' } };

export const chosenTab = createPersistedSignal('tab', '');
/** By tab title: the path from the tab's root page to the visible page. */
export const breadcrumbsByTab = createPersistedSignal<Record<string, PageRef[]>>('trails', {});
/** Until the user chooses a kind, it is the file's GC profile. */
export const profileChoice = createPersistedSignal<Partial<ProfileQuery>>('profile', {});
/** The panel's fraction of the view height. */
export const panelFraction = createPersistedSignal('panelShare', 0.45);
export const panelMaximized = createPersistedSignal('panelMaximized', false);

export const tabs = computed((): Tab[] => {
  if (!info.value) return [];
  const { tabs: pages, profileKinds, hasTimeline } = info.value;
  return [
    ...pages.slice(0, 1),
    ...(profileKinds.length > 0 ? [PROFILE_TAB] : []),
    ...pages.slice(1),
    ...(hasTimeline ? [SELECTION_TAB] : []),
  ];
});

export const activeTab = computed((): Tab | undefined => {
  return tabs.value.find(({ title }) => title === chosenTab.value) ?? tabs.value[0];
});

export const breadcrumbs = computed((): PageRef[] => {
  const tab = activeTab.value;
  return tab ? (breadcrumbsByTab.value[tab.title] ?? [tab.page]) : [];
});

export function setBreadcrumbs(pages: PageRef[], tab = activeTab.value): void {
  if (!tab) return;
  chosenTab.value = tab.title;
  breadcrumbsByTab.value = { ...breadcrumbsByTab.value, [tab.title]: pages };
}

export function openTab(tab: Tab): void {
  setBreadcrumbs([tab.page], tab);
}

/** A tab's root page opens in that tab. Any other page is appended to the breadcrumbs. */
export function openPage(page: PageRef): void {
  const isPage = (other: PageRef): boolean => JSON.stringify(other) === JSON.stringify(page);
  const owningTab = tabs.value.find((tab) => isPage(tab.page));
  const breadcrumbIndex = breadcrumbs.value.findIndex(isPage);
  if (owningTab) openTab(owningTab);
  else
    setBreadcrumbs(
      breadcrumbIndex >= 0 ? breadcrumbs.value.slice(0, breadcrumbIndex + 1) : [...breadcrumbs.value, page],
    );
}

export function togglePanelMaximized(): void {
  panelMaximized.value = !panelMaximized.value;
}
