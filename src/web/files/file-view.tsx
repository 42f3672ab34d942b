import './files.css';
import { FileWarning, Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TopicFile } from '../../client/index.js';
import { filePath, isRaster } from '../../platform/shared/files.js';
import { root } from '../data/client.js';
import { OutsideLink } from '../parts/outside-link.js';

function sizeWords(bytes: number): string {
  const [unit, size] = bytes >= 2 ** 20 ? ['megabyte', 2 ** 20] : bytes >= 1024 ? ['kilobyte', 1024] : ['byte', 1];
  return (bytes / size).toLocaleString(undefined, {
    style: 'unit',
    unit,
    unitDisplay: size > 1 ? 'short' : 'long',
    maximumFractionDigits: 1,
  });
}

/** A raster image is shown. Anything else can only be downloaded. */
export function FileView({ file, label }: { file: TopicFile; label?: string }): ReactNode {
  if (!isRaster(file.mediaType)) return <FileLink file={file} />;
  const href = root + filePath(file.id);
  return (
    <a href={href} target="_blank" rel="noreferrer" className="file-image">
      <img src={href} alt={label || file.name} loading="lazy" />
    </a>
  );
}

export function FileLink({ file: { id, name, link, mediaType, size, failure } }: { file: TopicFile }): ReactNode {
  if (size === null) {
    return (
      <OutsideLink href={link} className="file-link">
        <FileWarning /> <span>{name}</span> <small>{failure ? `Not fetched. ${failure}` : 'Being fetched'}</small>
      </OutsideLink>
    );
  }
  const opening = isRaster(mediaType) ? { target: '_blank', rel: 'noreferrer' } : { download: name };
  return (
    <a href={root + filePath(id)} className="file-link" {...opening}>
      <Paperclip /> <span>{name}</span> <small>{sizeWords(size)}</small>
    </a>
  );
}
