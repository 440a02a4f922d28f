spirv.module Logical GLSL450 {
  spirv.func @integers(%a: si32, %b: si32, %by: ui8) -> si32 "None" {
    %c = spirv.Constant -5 : si32
    %0 = spirv.SMod %a, %b : si32
    %1 = spirv.GL.SMax %0, %c : si32
    %2 = spirv.Not %1 : si32
    %3 = spirv.ShiftRightArithmetic %2, %by : si32, ui8
    %less = spirv.SLessThan %3, %a : si32
    spirv.BranchConditional %less, ^done(%3 : si32), ^other
  ^other:
    %4 = spirv.SNegate %b : si32
    %5 = spirv.SConvert %4 : si32 to i8
    %6 = spirv.UConvert %5 : i8 to i32
    %7 = spirv.FunctionCall @halves(%6) : (i32) -> i32
    %8 = spirv.Bitcast %7 : i32 to si32
    spirv.Branch ^done(%8 : si32)
  ^done(%r: si32):
    spirv.ReturnValue %r : si32
  }
  spirv.func @halves(%a: i32) -> i32 "None" {
    %0 = spirv.IAddCarry %a, %a : !spirv.struct<(i32, i32)>
    %1 = spirv.SMulExtended %a, %a : !spirv.struct<(i32, i32)>
    %carry = spirv.CompositeExtract %0[1 : i32] : !spirv.struct<(i32, i32)>
    %high = spirv.CompositeExtract %1[1 : i32] : !spirv.struct<(i32, i32)>
    %2 = spirv.IAdd %carry, %high : i32
    spirv.ReturnValue %2 : i32
  }
  spirv.func @lanes(%v: vector<2xf32>, %x: f32, %i: i32) -> vector<3xf32> "None" {
    %0 = spirv.VectorTimesScalar %v, %x : (vector<2xf32>, f32) -> vector<2xf32>
    %1 = spirv.CompositeConstruct %x, %0 : (f32, vector<2xf32>) -> vector<3xf32>
    %2 = spirv.VectorExtractDynamic %1[%i] : vector<3xf32>, i32
    %3 = spirv.GL.FAbs %2 : f32
    %less = spirv.FUnordLessThan %3, %x : f32
    %4 = spirv.Select %less, %3, %x : i1, f32
    %5 = spirv.CompositeInsert %4, %v[1 : i32] : f32 into vector<2xf32>
    %6 = spirv.VectorShuffle [4 : i32, 0 : i32, 2 : i32] %1, %5 : vector<3xf32>, vector<2xf32> -> vector<3xf32>
    spirv.ReturnValue %6 : vector<3xf32>
  }
}
