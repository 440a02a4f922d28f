// RUN: pyopt %s --canonicalize --cse --allow-unregistered-dialect | FileCheck %s

llvm.mlir.global @a() : i32
llvm.mlir.global @b() : i32

// Constants of one type that have no value to tell them apart.
// CHECK-LABEL: @distinct_constants
// CHECK-DAG:     %[[A:.*]] = llvm.mlir.addressof @a
// CHECK-DAG:     %[[B:.*]] = llvm.mlir.addressof @b
// CHECK-DAG:     %[[Z:.*]] = llvm.mlir.zero
// CHECK-DAG:     %[[P:.*]] = llvm.mlir.poison
// CHECK:         "x.use"(%[[A]], %[[B]], %[[Z]], %[[P]], %[[A]])
llvm.func @distinct_constants() {
  %0 = llvm.mlir.addressof @a : !llvm.ptr
  %1 = llvm.mlir.addressof @b : !llvm.ptr
  %2 = llvm.mlir.zero : !llvm.ptr
  %3 = llvm.mlir.poison : !llvm.ptr
  %4 = llvm.mlir.addressof @a : !llvm.ptr
  "x.use"(%0, %1, %2, %3, %4) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @numbers
// CHECK-DAG:     %[[WIDE:.*]] = llvm.mlir.constant(255 : i32)
// CHECK-DAG:     %[[SHIFTED:.*]] = llvm.mlir.constant(-8 : i8)
// CHECK:         %[[TOO_FAR:.*]] = llvm.shl
// CHECK:         "x.use"(%[[WIDE]], %[[SHIFTED]], %[[TOO_FAR]])
llvm.func @numbers() {
  %ones = llvm.mlir.constant(-1 : i8) : i8
  %three = llvm.mlir.constant(3 : index) : i8
  %0 = llvm.zext %ones : i8 to i32
  %1 = llvm.shl %ones, %three : i8
  %2 = llvm.shl %three, %ones : i8
  "x.use"(%0, %1, %2) : (i32, i8, i8) -> ()
  llvm.return
}

!pair = !llvm.struct<(i32, struct<(i32, i32)>)>

// CHECK-LABEL: @members
// CHECK:         %[[NEW:.*]] = llvm.insertvalue %arg1, %arg0[1, 0]
// CHECK-NEXT:    %[[OLD:.*]] = llvm.extractvalue %arg0[1, 1]
// CHECK-NEXT:    %[[MIXED:.*]] = llvm.extractvalue %[[NEW]][1]
// CHECK-NEXT:    "x.use"(%arg1, %[[OLD]], %[[MIXED]])
llvm.func @members(%s: !pair, %x: i32) {
  %0 = llvm.insertvalue %x, %s[1, 0] : !pair
  %1 = llvm.extractvalue %0[1, 0] : !pair
  %2 = llvm.extractvalue %0[1, 1] : !pair
  %3 = llvm.extractvalue %0[1] : !pair
  "x.use"(%1, %2, %3) : (i32, i32, !llvm.struct<(i32, i32)>) -> ()
  llvm.return
}

// CHECK-LABEL: @addresses
// CHECK:         %[[FALSE:.*]] = llvm.mlir.constant(false)
// CHECK:         %[[NEXT:.*]] = llvm.getelementptr %arg0[1]
// CHECK:         %[[LOW:.*]] = llvm.icmp "eq" {{.*}} : !llvm.ptr<5>
// CHECK:         "x.use"(%arg0, %[[NEXT]], %[[FALSE]], %[[LOW]])
llvm.func @addresses(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %0 = llvm.getelementptr %p[0] : (!llvm.ptr) -> !llvm.ptr, i32
  %1 = llvm.getelementptr %p[%one] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %slot = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.icmp "eq" %null, %slot : !llvm.ptr
  %low_slot = llvm.alloca %one x i32 : (i64) -> !llvm.ptr<5>
  %low_null = llvm.mlir.zero : !llvm.ptr<5>
  %3 = llvm.icmp "eq" %low_slot, %low_null : !llvm.ptr<5>
  "x.use"(%0, %1, %2, %3) : (!llvm.ptr, !llvm.ptr, i1, i1) -> ()
  llvm.return
}

// CHECK-LABEL: @assembly
// CHECK-NEXT:    llvm.inline_asm "", "~{memory}"
// CHECK-NEXT:    llvm.inline_asm "movl $$1, $0", "=*m"
// CHECK-NEXT:    llvm.return
llvm.func @assembly(%p: !llvm.ptr) {
  llvm.inline_asm "nop", "" : () -> ()
  llvm.inline_asm "", "~{memory}" : () -> ()
  llvm.inline_asm "movl $$1, $0", "=*m" %p : (!llvm.ptr) -> ()
  llvm.return
}

// An unused load goes, unless it is volatile. A store through another address is seen.
// CHECK-LABEL: @effects
// CHECK-NEXT:    llvm.load volatile
// CHECK-NEXT:    %[[BEFORE:.*]] = llvm.load %arg0
// CHECK-NEXT:    llvm.store
// CHECK-NEXT:    %[[AFTER:.*]] = llvm.load %arg0
// CHECK-NEXT:    "x.use"(%[[BEFORE]], %[[AFTER]])
llvm.func @effects(%p: !llvm.ptr, %q: !llvm.ptr, %x: i32) {
  %unused = llvm.load %q : !llvm.ptr -> i8
  %kept = llvm.load volatile %q : !llvm.ptr -> i8
  %0 = llvm.load %p : !llvm.ptr -> i32
  llvm.store %x, %q : i32, !llvm.ptr
  %1 = llvm.load %p : !llvm.ptr -> i32
  "x.use"(%0, %1) : (i32, i32) -> ()
  llvm.return
}
