import type { JSX } from 'preact';
import type { Statistic } from '../../../src/api/page';
import { formatValue } from '../../../src/text/units';
import { Term } from '../../components/Hover';
import { LinkTo } from '../../components/links';

export function Statistics({ statistics }: { statistics: Statistic[] }): JSX.Element {
  return (
    <dl class="statistics">
      {statistics.map(({ label, value, unit, hint, link }) => (
        <div key={label}>
          <dt>
            <Term text={label} hint={hint} />
          </dt>
          <dd data-hint={value === null ? 'The recording does not hold this figure.' : undefined}>
            {link ? <LinkTo link={link}>{formatValue(value, unit)}</LinkTo> : formatValue(value, unit)}
          </dd>
        </div>
      ))}
    </dl>
  );
}
