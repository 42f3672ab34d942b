import type { ReactNode } from 'react';
import type { Look } from '../parts/badge.js';
import type { LaneRow } from './lanes.js';

const [laneWidth, markY] = [16, 22];
const xOf = (lane: number): number => (lane + 0.5) * laneWidth;

/** One row's slice of the drawing. The row says the same in words, so screen readers are spared this. */
export function Rail({ row, count, look }: { row: LaneRow; count: number; look: Look }): ReactNode {
  const { lane, from, to, passing } = row;
  const [, tone, Icon] = look;
  const x = xOf(lane);
  const down = (one: number, top: number): ReactNode => (
    <line key={one} x1={xOf(one)} x2={xOf(one)} y1={top} y2="100%" />
  );
  return (
    <div className="rail" style={{ width: count * laneWidth }} aria-hidden>
      <svg className="links">
        {passing.map((one) => down(one, 0))}
        {from.map((one) => (
          <path key={one} d={`M${xOf(one)} 0Q${xOf(one)} ${markY} ${x} ${markY}`} />
        ))}
        {to === lane && down(lane, markY)}
        {to !== undefined && to !== lane && (
          <path d={`M${x} ${markY}C${x} ${markY * 2} ${xOf(to)} ${markY * 1.5} ${xOf(to)} ${markY * 2.5}`} />
        )}
      </svg>
      <Icon className={tone} style={{ left: x, top: markY }} />
    </div>
  );
}
