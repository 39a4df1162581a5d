import type { JSX } from 'preact';
import type { Tab } from '../../src/api/info';
import { IconButton, Note } from '../components/controls';
import { runKey } from '../components/keyboard';
import { pushHistory } from '../state/history';
import {
  activeTab,
  breadcrumbs,
  chosenTab,
  openTab,
  PROFILE_TAB,
  panelMaximized,
  SELECTION_TAB,
  tabs,
  togglePanelMaximized,
} from '../state/panel';
import { pickedItem } from '../state/selection';
import { info, loadState } from '../state/session';
import { Outline } from '../views/Outline';
import { PageView } from '../views/PageView';
import { ProfileView } from '../views/profile/ProfileView';
import { SelectionView } from '../views/SelectionView';
import { LoadProgress } from './LoadScreen';
import { PageScroller } from './PageScroller';

/** A tab opens where the user left it. Selecting it again returns to its root page. */
function choose(tab: Tab): void {
  pushHistory(() => {
    if (tab === activeTab.value) openTab(tab);
    else chosenTab.value = tab.title;
  });
}

function TabList(): JSX.Element {
  const all = tabs.value;
  const active = all.indexOf(activeTab.value as Tab);
  const onKeyDown = (event: KeyboardEvent): void => {
    const moveTo = (index: number): void => {
      const wrapped = (index + all.length) % all.length;
      choose(all[wrapped]);
      ((event.currentTarget as HTMLElement).children[wrapped] as HTMLElement).focus();
    };
    runKey(event, {
      ArrowLeft: () => moveTo(active - 1),
      ArrowRight: () => moveTo(active + 1),
      Home: () => moveTo(0),
      End: () => moveTo(-1),
    });
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {all.map((tab, index) => (
        <button
          key={tab.title}
          type="button"
          role="tab"
          aria-selected={index === active}
          tabIndex={index === active ? 0 : -1}
          onClick={() => choose(tab)}
        >
          {tab.title}
          {tab === SELECTION_TAB && pickedItem.value && <span class="dot" />}
        </button>
      ))}
    </div>
  );
}

function Content(): JSX.Element | null {
  const [state, page] = [loadState.value, breadcrumbs.value.at(-1)];
  if (state.phase === 'loading') {
    return (
      <div class="page">
        <Note>The timeline fills in as the file is read. Findings, profiles and tables follow when it is whole.</Note>
        <LoadProgress fraction={state.fraction} />
      </div>
    );
  }
  if (page?.name === PROFILE_TAB.page.name) return <ProfileView />;
  if (page?.name === SELECTION_TAB.page.name) return <SelectionView />;
  return page ? <PageView page={page} /> : null;
}

export function Panel(): JSX.Element {
  const pageKey = JSON.stringify(breadcrumbs.value.at(-1) ?? null);
  return (
    <section class="panel" aria-label="Details">
      <div class="panel-top">
        <div class="panel-navigation">
          <TabList />
          <Outline />
        </div>
        {info.value?.hasTimeline && (
          <IconButton
            icon={panelMaximized.value ? 'chevron-down' : 'chevron-up'}
            label={panelMaximized.value ? 'Show the timeline' : 'Maximize the panel'}
            keys="Q"
            onClick={togglePanelMaximized}
          />
        )}
      </div>
      <PageScroller key={pageKey} pageKey={pageKey} label={activeTab.value?.title}>
        <Content />
      </PageScroller>
    </section>
  );
}
