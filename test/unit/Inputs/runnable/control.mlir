// Branches, switches, calls and affine conditions, for each n from -3 to 5.

func.func @factorial(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %is_small = index.cmp sle(%n, %c1)
  cf.cond_br %is_small, ^done(%c1 : index), ^recurse
^recurse:
  %less = index.sub %n, %c1
  %rest = call @factorial(%less) : (index) -> index
  %product = index.mul %n, %rest
  cf.br ^done(%product : index)
^done(%result: index):
  return %result : index
}

func.func @classify(%n: index) -> index {
  %narrow = index.casts %n : index to i8
  %c7 = index.constant 7
  cf.switch %narrow : i8, [default: ^done(%n : index), -2: ^done(%c7 : index), 3: ^square]
^square:
  %square = index.mul %n, %n
  return %square : index
^done(%result: index):
  return %result : index
}

func.func @each(%n: index) {
  %c9 = arith.constant 9 : index
  %f = constant @factorial : (index) -> index
  %0 = call_indirect %f(%n) : (index) -> index
  %1 = call @classify(%n) : (index) -> index
  %2 = scf.index_switch %n -> index
  case 2 { scf.yield %c9 : index }
  default { scf.yield %1 : index }
  %3 = affine.if affine_set<()[s] : (s mod 2 == 0, s + 1 >= 0)>()[%n] -> index {
    affine.yield %c9 : index
  } else {
    affine.yield %n : index
  }
  %4 = affine.apply affine_map<()[s] -> (s floordiv 2 * 100 + s ceildiv 2 * 10 + s mod 3)>()[%n]
  %5:2 = affine.delinearize_index %n into (4) : index, index
  %all = vector.from_elements %0, %1, %2, %3, %4, %5#0, %5#1 : vector<7xindex>
  %signed = arith.index_cast %all : vector<7xindex> to vector<7xi64>
  %6 = affine.parallel (%i) = (0) to (symbol(%n)) step (2) reduce ("addi") -> i64 {
    %wide = arith.index_cast %i : index to i64
    affine.yield %wide : i64
  }
  vector.print %signed : vector<7xi64>
  vector.print %6 : i64
  return
}

func.func @main() {
  affine.for %n = -3 to 6 {
    func.call @each(%n) : (index) -> ()
  }
  return
}
