import { contextBridge, ipcRenderer } from 'electron';
import { BRIDGE_NAME, CHANNELS, type Bridge } from '../server/bridge.ts';

contextBridge.exposeInMainWorld(BRIDGE_NAME, {
  request: (method, request) => ipcRenderer.invoke(CHANNELS.request, method, request),
  subscribe: (listener) => void ipcRenderer.on(CHANNELS.event, (_, event) => listener(event)),
  pick: (what) => ipcRenderer.invoke(CHANNELS.pick, what),
} satisfies Bridge);
