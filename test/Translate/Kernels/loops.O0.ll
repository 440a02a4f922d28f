; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: %run-check 311848524 %t.theirs.bc %t.ours.bc %t.khronos.bc
; ModuleID = 'loops.cl'
source_filename = "loops.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @collatz(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %steps = alloca i32, align 4
  store i32 %n, i32* %n.addr, align 4
  store i32 0, i32* %steps, align 4
  br label %while.cond

while.cond:                                       ; preds = %cond.end, %entry
  %0 = load i32, i32* %n.addr, align 4
  %cmp = icmp ne i32 %0, 1
  br i1 %cmp, label %while.body, label %while.end

while.body:                                       ; preds = %while.cond
  %1 = load i32, i32* %n.addr, align 4
  %and = and i32 %1, 1
  %tobool = icmp ne i32 %and, 0
  br i1 %tobool, label %cond.true, label %cond.false

cond.true:                                        ; preds = %while.body
  %2 = load i32, i32* %n.addr, align 4
  %mul = mul i32 3, %2
  %add = add i32 %mul, 1
  br label %cond.end

cond.false:                                       ; preds = %while.body
  %3 = load i32, i32* %n.addr, align 4
  %div = udiv i32 %3, 2
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %add, %cond.true ], [ %div, %cond.false ]
  store i32 %cond, i32* %n.addr, align 4
  %4 = load i32, i32* %steps, align 4
  %inc = add i32 %4, 1
  store i32 %inc, i32* %steps, align 4
  br label %while.cond, !llvm.loop !4

while.end:                                        ; preds = %while.cond
  %5 = load i32, i32* %steps, align 4
  ret i32 %5
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @mix_up(i32 noundef %h, i32 noundef %n) #0 {
entry:
  %h.addr = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  %j = alloca i32, align 4
  %k = alloca i32, align 4
  store i32 %h, i32* %h.addr, align 4
  store i32 %n, i32* %n.addr, align 4
  store i32 1, i32* %i, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, i32* %i, align 4
  %1 = load i32, i32* %n.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load i32, i32* %i, align 4
  %rem = srem i32 %2, 7
  %cmp1 = icmp eq i32 %rem, 3
  br i1 %cmp1, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  br label %for.inc

if.end:                                           ; preds = %for.body
  store i32 0, i32* %j, align 4
  br label %do.body

do.body:                                          ; preds = %do.cond, %if.end
  %3 = load i32, i32* %h.addr, align 4
  %4 = load i32, i32* %i, align 4
  %5 = load i32, i32* %j, align 4
  %add = add nsw i32 %4, %5
  %call = call spir_func i32 @collatz(i32 noundef %add) #1
  %xor = xor i32 %3, %call
  %mul = mul i32 %xor, 16777619
  store i32 %mul, i32* %h.addr, align 4
  %6 = load i32, i32* %h.addr, align 4
  %and = and i32 %6, 31
  %cmp2 = icmp eq i32 %and, 5
  br i1 %cmp2, label %if.then3, label %if.end4

if.then3:                                         ; preds = %do.body
  br label %do.end

if.end4:                                          ; preds = %do.body
  br label %do.cond

do.cond:                                          ; preds = %if.end4
  %7 = load i32, i32* %j, align 4
  %inc = add nsw i32 %7, 1
  store i32 %inc, i32* %j, align 4
  %8 = load i32, i32* %i, align 4
  %rem5 = srem i32 %8, 5
  %cmp6 = icmp slt i32 %inc, %rem5
  br i1 %cmp6, label %do.body, label %do.end, !llvm.loop !6

do.end:                                           ; preds = %do.cond, %if.then3
  br label %for.inc

for.inc:                                          ; preds = %do.end, %if.then
  %9 = load i32, i32* %i, align 4
  %inc7 = add nsw i32 %9, 1
  store i32 %inc7, i32* %i, align 4
  br label %for.cond, !llvm.loop !7

for.end:                                          ; preds = %for.cond
  store i32 0, i32* %k, align 4
  br label %for.cond8

for.cond8:                                        ; preds = %for.inc13, %for.end
  %10 = load i32, i32* %k, align 4
  %cmp9 = icmp slt i32 %10, 4
  br i1 %cmp9, label %for.body10, label %for.end15

for.body10:                                       ; preds = %for.cond8
  %11 = load i32, i32* %h.addr, align 4
  %12 = load i32, i32* %k, align 4
  %add11 = add nsw i32 %12, 3
  %shr.mask = and i32 %add11, 31
  %shr = lshr i32 %11, %shr.mask
  %13 = load i32, i32* %h.addr, align 4
  %add12 = add i32 %13, %shr
  store i32 %add12, i32* %h.addr, align 4
  br label %for.inc13

for.inc13:                                        ; preds = %for.body10
  %14 = load i32, i32* %k, align 4
  %inc14 = add nsw i32 %14, 1
  store i32 %inc14, i32* %k, align 4
  br label %for.cond8, !llvm.loop !9

for.end15:                                        ; preds = %for.cond8
  %15 = load i32, i32* %h.addr, align 4
  ret i32 %15
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @check() #0 {
entry:
  %n = alloca i32, align 4
  store volatile i32 40, i32* %n, align 4
  %0 = load volatile i32, i32* %n, align 4
  %call = call spir_func i32 @mix_up(i32 noundef -2128831035, i32 noundef %0) #1
  %and = and i32 %call, 2147483647
  ret i32 %and
}

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.unroll.count", i32 2}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.enable"}
