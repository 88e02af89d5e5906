// Conversions between integers and floating point, in each rounding, out of range too.
#include "probe.h"

CHECKS(
  CHECK(__float2int_rn(x)) CHECK(__float2int_rd(x)) CHECK(__float2int_ru(x)) CHECK(__float2int_rz(x))
  CHECK(__float2uint_rn(x)) CHECK(__float2uint_rd(x)) CHECK(__float2uint_ru(x)) CHECK(__float2uint_rz(x))
  CHECK(__float2ll_rn(x)) CHECK(__float2ll_rd(x)) CHECK(__float2ll_ru(x)) CHECK(__float2ll_rz(x))
  CHECK(__float2ull_rn(x)) CHECK(__float2ull_rd(x)) CHECK(__float2ull_ru(x)) CHECK(__float2ull_rz(x))
  CHECK(__double2int_rn(p)) CHECK(__double2int_rd(p)) CHECK(__double2int_ru(p)) CHECK(__double2int_rz(p))
  CHECK(__double2uint_rn(p)) CHECK(__double2uint_rd(p)) CHECK(__double2uint_ru(p)) CHECK(__double2uint_rz(p))
  CHECK(__double2ll_rn(p)) CHECK(__double2ll_rd(p)) CHECK(__double2ll_ru(p)) CHECK(__double2ll_rz(p))
  CHECK(__double2ull_rn(p)) CHECK(__double2ull_rd(p)) CHECK(__double2ull_ru(p)) CHECK(__double2ull_rz(p))
  CHECK(__int2float_rn((int)a)) CHECK(__int2float_rd((int)a)) CHECK(__int2float_ru((int)a))
  CHECK(__int2float_rz((int)a)) CHECK(__uint2float_rn(a)) CHECK(__uint2float_rd(a)) CHECK(__uint2float_ru(a))
  CHECK(__uint2float_rz(a)) CHECK(__ll2float_rn((long long)m >> b % 64))
  CHECK(__ll2float_rd((long long)m >> b % 64)) CHECK(__ll2float_ru((long long)m >> b % 64))
  CHECK(__ll2float_rz((long long)m >> b % 64)) CHECK(__ull2float_rn(m >> b % 64)) CHECK(__ull2float_rd(m >> b % 64))
  CHECK(__ull2float_ru(m >> b % 64)) CHECK(__ull2float_rz(m >> b % 64))
  CHECK(__ll2double_rn((long long)m >> b % 64)) CHECK(__ll2double_rd((long long)m >> b % 64))
  CHECK(__ll2double_ru((long long)m >> b % 64)) CHECK(__ll2double_rz((long long)m >> b % 64))
  CHECK(__ull2double_rn(m >> b % 64)) CHECK(__ull2double_rd(m >> b % 64)) CHECK(__ull2double_ru(m >> b % 64))
  CHECK(__ull2double_rz(m >> b % 64)) CHECK(__double2float_rn(p)) CHECK(__double2float_rd(p))
  CHECK(__double2float_ru(p)) CHECK(__double2float_rz(p))
)
