import type { JSX } from 'preact';
import type { Profile, ProfileQuery, ProfileTable } from '../../../src/api/profile';
import { PROFILE_KINDS } from '../../../src/api/profileKinds';
import { formatRange } from '../../../src/text/timestamps';
import { Button, Choice, Icon, Note, QueryStatus } from '../../components/controls';
import { Prose } from '../../components/Hover';
import { sendUserRequest, useQuery } from '../../host/engine';
import { pushHistory } from '../../state/history';
import { selectRange, setScope } from '../../state/navigation';
import { profileChoice } from '../../state/panel';
import { createPersistedSignal } from '../../state/persistedSignal';
import { selection } from '../../state/selection';
import { info } from '../../state/session';
import { FlameView } from '../flame/FlameView';
import { Table } from '../table/Table';
import { Categories, OwnLines } from './ProfileSummary';

/** Which of the two is shown when there is no space for both. */
const shape = createPersistedSignal<'table' | 'flame'>('profileShape', 'table');

function choose(query: ProfileQuery): void {
  pushHistory(() => {
    profileChoice.value = query;
  });
}

function Toolbar({ query }: { query: ProfileQuery }): JSX.Element {
  const { kind, category, granularity } = query;
  const kinds = (info.value?.profileKinds ?? []).map((other) => ({
    ...PROFILE_KINDS[other],
    chosen: other === kind,
    choose: (): void => choose({ kind: other, granularity }),
  }));
  const save = (format: 'pprof' | 'folded'): void =>
    void sendUserRequest('saveAs', { selection: selection.value, subject: { format, kind, category } });
  return (
    <div class="toolbar profile-toolbar">
      {kinds.length > 1 && <Choice label="Kind of profile" options={kinds} />}
      <Choice
        label="Rows"
        options={(['function', 'line'] as const).map((other) => ({
          label: `By ${other}`,
          chosen: other === granularity,
          choose: () => choose({ ...query, granularity: other }),
        }))}
      />
      <span class="count" />
      <Button kind="text" hint="Export a file that go tool pprof opens" onClick={() => save('pprof')}>
        <Icon name="save" />
        pprof
      </Button>
      <Button kind="text" hint="Export folded stacks, for other flame graph tools" onClick={() => save('folded')}>
        <Icon name="save" />
        Folded
      </Button>
    </div>
  );
}

function ShapeChoice(): JSX.Element {
  const options = (['table', 'flame'] as const).map((other) => ({
    label: other === 'table' ? 'Table' : 'Flame',
    chosen: other === shape.value,
    choose: (): void => {
      shape.value = other;
      // The summary above would leave only a row or two of it in view.
      document.querySelector('.profile-body > .choice')?.scrollIntoView({ block: 'start' });
    },
  }));
  return <Choice label="Show as" options={options} />;
}

function Body({ profile, query }: { profile: Profile; query: ProfileQuery }): JSX.Element {
  const { kind, category, granularity } = query;
  const table: ProfileTable = { name: 'profile', args: { kind, granularity, ...(category ? { category } : {}) } };
  const { range, scope } = selection.value;
  const empty = `The ${range || scope ? 'selection' : 'recording'} holds none of this.`;
  const note = profile.note ?? (profile.count === 0 ? empty : undefined);
  return (
    <>
      {note && (
        <Note>
          <Prose text={note} />
        </Note>
      )}
      {profile.count === 0 ? (
        <div class="actions">
          {category && <Button onClick={() => choose({ kind, granularity })}>Show all categories</Button>}
          {range && <Button onClick={() => selectRange(undefined)}>Look beyond {formatRange(range)}</Button>}
          {scope && <Button onClick={() => setScope(undefined)}>Look beyond {scope.title}</Button>}
        </div>
      ) : (
        <div class={`profile-body as-${shape.value}`}>
          <OwnLines profile={profile} query={query} />
          <Categories profile={profile} query={query} choose={(name) => choose({ ...query, category: name })} />
          <ShapeChoice />
          <Table key={JSON.stringify(table)} table={table} name="the profile" empty={empty} />
          <FlameView flame={profile.flame} unit={profile.unit} byLine={granularity === 'line'} />
        </div>
      )}
    </>
  );
}

export function ProfileView(): JSX.Element {
  const { profileKinds = [], gcProfileKind = 'gc' } = info.value ?? {};
  const { kind, category, granularity = 'function' } = profileChoice.value;
  const query =
    kind && profileKinds.includes(kind) ? { kind, category, granularity } : { kind: gcProfileKind, granularity };
  const fetched = useQuery('profile', { selection: selection.value, query });
  const answer = fetched.response.value;
  return (
    <div class="profile">
      <Toolbar query={query} />
      <QueryStatus query={fetched} />
      {answer && <Body profile={answer.result} query={answer.params.query} />}
    </div>
  );
}
