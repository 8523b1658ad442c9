import type { Series } from './view.ts';

export type Theme = 'light' | 'dark';

/** 1920 pixels across: over 300 dots an inch at the width of a page. */
export const PNG_ZOOM = 3;

/** Six of Okabe and Ito's colours for colour-blind readers, then two of Paul Tol's; lightened for a dark page. */
export const THEMES = {
  light: {
    palette: ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#332288', '#882255'],
    data: '#555b66',
    reference: '#16181d',
    ink: '#24272e',
    muted: '#656b76',
  },
  dark: {
    palette: ['#3d9be0', '#f0772b', '#1fbf92', '#e08fbc', '#f0e442', '#a5dcf7', '#9a8cf0', '#ddcc77'],
    data: '#9aa1ad',
    reference: '#eceef2',
    ink: '#d5d9e0',
    muted: '#9aa1ad',
  },
};

export function colourOf(colour: Series['colour'], theme: Theme): string {
  const { palette } = THEMES[theme];
  return typeof colour === 'number' ? palette[colour % palette.length] : THEMES[theme][colour];
}
