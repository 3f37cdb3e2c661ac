// The operating system, for the command in WebAssembly: the imports of js/native/system_node.c, and those of WASI that
// libc's streams use. Each gives 0 or the number of an error.
import type { BigIntStats } from 'node:fs';
import { isatty } from 'node:tty';
import type { Imports, Instance } from '../engine/instance.js';
import { fs, withSlashes } from '../engine/node.js';

const WASI_ERRORS: Record<string, number> = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINTR: 27, EINVAL: 28, EIO: 29, EISDIR: 31,
  ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOTDIR: 54, ENOTEMPTY: 55, ENXIO: 60, EPERM: 63,
  EPIPE: 64, EROFS: 69, EXDEV: 75,
};
const WASI_CHARACTER_DEVICE = 2;
const WASI_FDSTAT_SIZE = 24;

/** As FileKind in cli/system.h. */
const fileKindOf = (status: BigIntStats) =>
  status.isFile() ? 1n : status.isDirectory() ? 2n : status.isSymbolicLink() ? 4n : 3n;

const sleep = (milliseconds: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** A stream that this process inherits may not block, and C expects that it does. */
function errorNumberOf(work: () => unknown): number {
  for (;;) {
    try {
      work();
      return 0;
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (!syscall) throw error;
      if (code !== 'EAGAIN') return WASI_ERRORS[code!] ?? WASI_ERRORS['EIO']!;
      sleep(1);
    }
  }
}

export function systemOf(instance: Instance): Imports {
  const text = (address: number) => instance.text(address);
  const store = (address: number, word: number) => instance.words(address, 1).set([word]);
  const storeText = (address: number, value?: string) => store(address, value ? instance.copyIn(value).address : 0);
  const storeLongs = (address: number, longs: bigint[]) =>
    new BigUint64Array(instance.exports.memory.buffer, address >>> 0).set(longs);

  const calls: Record<string, (...numbers: number[]) => unknown> = {
    status(path, followsLinks, into) {
      const status = (followsLinks ? fs.statSync : fs.lstatSync)(text(path), { bigint: true });
      storeLongs(into, [fileKindOf(status), status.dev, status.ino, status.size, status.mtimeNs + status.ctimeNs]);
    },
    resolve: (path, real) => storeText(real, withSlashes(fs.realpathSync.native(text(path)))),
    open: (path, file) => store(file, fs.openSync(text(path), 'r')),
    read: (file, into, room, count) => store(count, fs.readSync(file, instance.bytes(into, room))),
    close: fs.closeSync,
    write: (path, data, length, creates) =>
      fs.writeFileSync(text(path), instance.bytes(data, length), { flag: creates ? 'wx' : 'w' }),
    rename(from, to) {
      try {
        fs.chmodSync(text(from), fs.statSync(text(to)).mode & 0o777);
      } catch {
        // There is no old file, or the file system has no permissions.
      }
      fs.renameSync(text(from), text(to));
    },
    touch: (path) => fs.utimesSync(text(path), new Date(), new Date()),
    remove: (path) => fs.unlinkSync(text(path)),
    makeFolder: (path) => fs.mkdirSync(text(path)),
    variable: (name, value) => storeText(value, process.env[text(name)]),
    processNumber: (number) => store(number, process.pid),
    now: (into) => storeLongs(into, [BigInt(Math.floor(performance.now()))]),
    sleep,

    // Writes only the first piece that is not empty, and libc asks again for the rest.
    fd_write(file, pieces, count, written) {
      const list = instance.words(pieces, 2 * count);
      const length = list.findIndex((word, i) => i % 2 === 1 && word > 0);
      store(written, length < 0 ? 0 : fs.writeSync(file, instance.bytes(list[length - 1]!, list[length])));
    },
    fd_fdstat_get: (file, into) =>
      instance.bytes(into, WASI_FDSTAT_SIZE).fill(0).set([isatty(file) ? WASI_CHARACTER_DEVICE : 0]),
    proc_exit: (status) => process.exit(status),
  };
  return Object.fromEntries(
    Object.entries(calls).map(([name, work]) => [name, (...numbers) => errorNumberOf(() => work(...numbers))]),
  );
}
