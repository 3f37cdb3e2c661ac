// A variable is reused only once its value is dead: not while a loop, an inline value or a pointer still needs it.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

fn bump(cellPointer: ptr<function, i32>) { *cellPointer += io[40]; io[41] += *cellPointer * *cellPointer; }

@compute @workgroup_size(1)
fn main() {
  let readInLoop = io[0] * io[1];
  let neededByLater = io[2] * io[3];
  let writtenLate = neededByLater * neededByLater + 1;
  var pointedAt = io[4];
  let laterPointer = &pointedAt;
  for (var passIndex = 0; passIndex < io[2]; passIndex++) {
    io[10] += readInLoop * readInLoop;
    let madeAfterLastRead = io[10] * io[11];
    io[11] = madeAfterLastRead + madeAfterLastRead * passIndex;
  }
  let usurper = io[12] * io[13];
  io[12] = usurper * usurper;
  bump(laterPointer);
  bump(laterPointer);
  io[13] = writtenLate;
  loop {
    io[20] += 1;
    if io[20] == 22 { continue; }
    let skippedValue = io[21] * io[20];
    io[21] = skippedValue - skippedValue / 2;
    continuing {
      let stepValue = io[20] * io[22];
      io[22] = stepValue % 7 + stepValue % 5;
      break if io[20] > 24;
    }
  }
}
