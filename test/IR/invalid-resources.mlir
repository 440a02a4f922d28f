// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{unknown key 'foo' in file metadata dictionary}}
{-# foo: {} #-}

// -----

// expected-error @below {{expected identifier key in file metadata dictionary}}
{-# 1 #-}

// -----

// expected-error @below {{expected ':'}}
{-# dialect_resources {} #-}

// -----

// expected-error @below {{expected '{'}}
{-# dialect_resources: [] #-}

// -----

// expected-error @below {{expected identifier key for 'resource' entry}}
{-# dialect_resources: { 1 } #-}

// -----

// expected-error @below {{dialect 'foo' is unknown}}
{-# dialect_resources: { foo: {} } #-}

// -----

// expected-error @below {{unexpected 'resource' section for dialect 'arith'}}
{-# dialect_resources: { arith: {} } #-}

// -----

// expected-error @below {{expected hex string blob for key 'a'}}
{-# dialect_resources: { builtin: { a: 1 } } #-}

// -----

// expected-error @below {{expected hex string blob for key 'a' to encode alignment in first 4 bytes}}
{-# dialect_resources: { builtin: { a: "0x01" } } #-}

// -----

// expected-error @below {{expected hex string blob for key 'a' to encode alignment in first 4 bytes, but got non-power-of-2 value: 3}}
{-# dialect_resources: { builtin: { a: "0x0300000001" } } #-}

// -----

// expected-error @below {{expected ',' or '#-}'}}
{-# dialect_resources: { builtin: { a: "0x0400000001" } }

// -----

// expected-error @below {{expected identifier key for 'external_resources' entry}}
{-# external_resources: { foo: { 1 } } #-}
