import type { JSX } from 'preact';
import type { Section } from '../../src/api/page';
import type { PageRef } from '../../src/api/references';
import { Button, Choice, Icon, Note, QueryStatus } from '../components/controls';
import { Prose, Term } from '../components/Hover';
import { LinkList } from '../components/links';
import { useQuery } from '../host/engine';
import { pushHistory } from '../state/history';
import { replacePage } from '../state/navigation';
import { activeTab, breadcrumbs, setBreadcrumbs } from '../state/panel';
import { selection } from '../state/selection';
import { FlameView } from './flame/FlameView';
import { useOutline } from './Outline';
import { Bars } from './sections/Bars';
import { Controls, Settings } from './sections/Controls';
import { Curve } from './sections/Curve';
import { Findings } from './sections/Findings';
import { Histogram } from './sections/Histogram';
import { Stack } from './sections/Stack';
import { Statistics } from './sections/Statistics';
import { VerdictView } from './sections/VerdictView';
import { Table } from './table/Table';

function PageChoice({ section }: { section: Section & { type: 'choice' } }): JSX.Element {
  const options = section.options.map(({ label, link, chosen }) => ({
    label,
    chosen,
    choose: (): void => replacePage(link),
  }));
  return <Choice label={section.title ?? 'Show'} options={options} />;
}

function SectionBody({
  section,
  heading,
  name,
}: {
  section: Section;
  heading?: JSX.Element;
  name: string;
}): JSX.Element {
  switch (section.type) {
    case 'note':
      return (
        <Note>
          <Prose text={section.text} />
        </Note>
      );
    case 'statistics':
      return <Statistics statistics={section.statistics} />;
    case 'verdict':
      return <VerdictView verdict={section} />;
    case 'findings':
      return (
        <>
          {section.verdict && <h2 class="findings-verdict">{section.verdict}</h2>}
          <Findings findings={section.findings} />
        </>
      );
    case 'controls':
      return <Controls section={section} />;
    case 'settings':
      return <Settings section={section} />;
    case 'stack':
      return <Stack frames={section.frames} />;
    case 'table':
      return (
        <Table
          key={JSON.stringify(section.table)}
          table={section.table}
          empty={section.empty}
          name={name}
          heading={heading}
        />
      );
    case 'bars':
      return <Bars section={section} />;
    case 'histogram':
      return (
        <>
          {section.statistics && <Statistics statistics={section.statistics} />}
          <Histogram section={section} name={name} />
        </>
      );
    case 'curve':
      return <Curve section={section} name={name} />;
    case 'flame':
      return <FlameView flame={section.flame} unit={section.unit} heading={heading} />;
    case 'choice':
      return <PageChoice section={section} />;
  }
}

export function SectionView({ section, pageTitle }: { section: Section; pageTitle: string }): JSX.Element {
  const heading = section.title ? (
    <h2 class="section-title">
      <Term text={section.title} hint={section.hint} />
    </h2>
  ) : undefined;
  const hasToolbar = section.type === 'table' || section.type === 'flame';
  return (
    <div class={`section ${section.type}-section`}>
      {!hasToolbar && heading}
      <SectionBody section={section} heading={heading} name={section.title ?? pageTitle} />
    </div>
  );
}

export function PageView({ page }: { page: PageRef }): JSX.Element {
  const query = useQuery('page', { selection: selection.value, page });
  const { title = '', links = [], sections = [] } = query.response.value?.result ?? {};
  useOutline(query.response.value?.result.sections);
  const depth = breadcrumbs.value.length;
  return (
    <div class="page">
      <QueryStatus query={query} />
      {(depth > 1 || links.length > 0) && (
        <div class="page-title">
          {depth > 1 && (
            <Button kind="text" onClick={() => pushHistory(() => setBreadcrumbs(breadcrumbs.value.slice(0, -1)))}>
              <Icon name="chevron-left" />
              {depth === 2 ? activeTab.value?.title : 'Up'}
            </Button>
          )}
          {title && <h2>{title}</h2>}
          <LinkList links={links} />
        </div>
      )}
      {sections.map((section, index) => (
        <SectionView key={`${section.type}${section.title ?? index}`} section={section} pageTitle={title} />
      ))}
    </div>
  );
}
