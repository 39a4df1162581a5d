import type { JSX } from 'preact';
import type { Frame } from '../../../src/api/frame';
import type { Link } from '../../../src/api/link';
import type { KnownPage } from '../../../src/api/page';
import type { Profile, ProfileQuery } from '../../../src/api/profile';
import { PROFILE_KINDS } from '../../../src/api/profileKinds';
import { explainTerm } from '../../../src/text/glossary';
import { formatPercent, formatQuantity, formatValue } from '../../../src/text/units';
import { Swatch } from '../../components/controls';
import { FrameLink, LinkTo } from '../../components/links';
import { getCategoryVariable } from '../../state/theme';

const SHOWN_LINES = 4;

interface Props {
  profile: Profile;
  query: ProfileQuery;
}

function createWaitsLink({ kind, category }: ProfileQuery, frame: Frame): Link {
  const page: KnownPage = {
    name: 'waits',
    args: { kind, function: frame.function, file: frame.file, line: frame.line, ...(category ? { category } : {}) },
  };
  return { to: 'page', page };
}

export function OwnLines({ profile, query }: Props): JSX.Element {
  const { event, hasWaits } = PROFILE_KINDS[query.kind];
  const hasStacks = profile.flame.frames.some(({ file }) => file);
  return (
    <div class="own-lines">
      <h2 class="section-title">Heaviest lines of your code</h2>
      {profile.ownLines.length === 0 && (
        <p class="muted">
          None: {hasStacks ? 'these stacks hold only the runtime and libraries' : 'there are no stacks'}.
        </p>
      )}
      <ol>
        {profile.ownLines.slice(0, SHOWN_LINES).map(({ frame, value, count }) => (
          <li key={JSON.stringify(frame)}>
            <span class="number">{formatValue(value, profile.unit)}</span>
            <span class="number muted">{formatPercent(value / profile.total)}</span>
            <span class="clipped">
              <FrameLink frame={frame} />
            </span>
            <span class="number">
              {hasWaits ? (
                <LinkTo link={createWaitsLink(query, frame)}>{formatQuantity(count, event)}</LinkTo>
              ) : (
                formatQuantity(count, event)
              )}
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Categories({ profile, query, choose }: Props & { choose(category?: string): void }): JSX.Element {
  const { categories, unit, isRecorded } = profile;
  const { total: totalText, event } = PROFILE_KINDS[query.kind];
  const total = categories.reduce((sum, { value }) => sum + value, 0);
  const count = categories.reduce((sum, category) => sum + category.count, 0);
  return (
    <div class="categories">
      <h2 class="profile-total">
        <strong>
          {unit === 'count' && isRecorded ? formatQuantity(count, event) : formatValue(isRecorded ? total : null, unit)}
        </strong>{' '}
        {totalText} {!isRecorded && <span class="muted">(not recorded)</span>}
        {isRecorded && unit !== 'count' && <span class="muted">in {formatQuantity(count, event)}</span>}
      </h2>
      <div class="stacked-bar">
        {categories.map(({ name, colorCategory, value }) => (
          <span
            key={name}
            class={query.category && query.category !== name ? 'faded' : ''}
            style={{ width: `${(100 * value) / total}%`, background: getCategoryVariable(colorCategory) }}
          />
        ))}
      </div>
      <fieldset aria-label="Show one category">
        {categories.map(({ name, colorCategory, value, count }) => (
          <button
            key={name}
            type="button"
            aria-pressed={query.category === name}
            data-hint={[
              explainTerm(name),
              `${formatQuantity(count, event)}. Click to show ${query.category === name ? 'all again' : 'only these'}.`,
            ]
              .join('\n')
              .trim()}
            onClick={() => choose(query.category === name ? undefined : name)}
          >
            <Swatch colorCategory={colorCategory} />
            {name} <strong>{formatValue(value, unit)}</strong>
          </button>
        ))}
      </fieldset>
    </div>
  );
}
