import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';

interface Props {
  href: string;
  /** By default, when the page is exactly this one. */
  isCurrent?: boolean;
  className?: string;
  children: ReactNode;
}

export function NavLink({ href, isCurrent, className = '', children }: Props): ReactNode {
  const [path] = useLocation();
  return (
    <Link
      href={href}
      className={`nav-link ${className}`}
      aria-current={(isCurrent ?? path === href) ? 'page' : undefined}
    >
      {children}
    </Link>
  );
}
