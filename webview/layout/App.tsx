import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Announcer, Hints } from '../components/Hover';
import { panelFraction, panelMaximized } from '../state/panel';
import { info } from '../state/session';
import { fitTimelineHeight } from '../timeline/fitHeight';
import { Timeline } from '../timeline/Timeline';
import { Banners } from './Banners';
import { Header } from './Header';
import { Help } from './Help';
import { LoadScreen } from './LoadScreen';
import { Panel } from './Panel';
import { Splitter } from './Splitter';

function Workspace(): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => fitTimelineHeight(ref.current as HTMLElement), []);
  const isSplit = info.value?.hasTimeline && !panelMaximized.value;
  return (
    <div
      ref={ref}
      class={`workspace ${isSplit ? 'split' : ''}`}
      style={{ '--panel-height': `${panelFraction.value * 100}%` }}
    >
      {isSplit && <Timeline />}
      {isSplit && <Splitter />}
      <Panel />
    </div>
  );
}

export function App(): JSX.Element {
  return (
    <main class="app">
      {info.value && <Header info={info.value} />}
      <Banners />
      {info.value ? <Workspace /> : <LoadScreen />}
      <Help />
      <Hints />
      <Announcer />
    </main>
  );
}
