import { svg } from './dom.js';

const PATHS = {
  overview: 'M3 12h4l3-7 4 14 3-7h4',
  devices: 'M5 5h14v10H5zM2.5 19h19',
  approvals: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5',
  audit: 'M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h3',
  access: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  settings: 'M4 7h8m5 0h3M4 17h3m5 0h8M12 7a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M7 17a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0',
  gateway: 'M4 4h16v7H4zM4 13h16v7H4zM8 7.5h.01M8 16.5h.01',
};

export const icon = (name) => svg('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));
