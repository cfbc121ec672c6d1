; The part of Numba's runtime that its compiled code leaves to a C library: memory, and reshaping.
; The build names any other function that a kernel comes to need.

; The count of references, a list's destructor, nothing, and the address of the data. The rest is padding.
%allocation = type { i64, ptr, ptr, ptr, i64 }

declare ptr @malloc(i32)
declare ptr @realloc(ptr, i32)
declare void @free(ptr)

; One block holds the allocation and then the data. WebAssembly needs no wider alignment than malloc gives.
define hidden ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) {
  %fits = icmp ult i64 %size, 2000000000
  br i1 %fits, label %allocate, label %fail
allocate:
  %bytes = trunc i64 %size to i32
  %total = add i32 %bytes, 32
  %block = call ptr @malloc(i32 %total)
  %got = icmp ne ptr %block, null
  br i1 %got, label %fill, label %fail
fill:
  store %allocation { i64 1, ptr null, ptr null, ptr null, i64 0 }, ptr %block
  %data = getelementptr %allocation, ptr %block, i32 1
  %field = getelementptr %allocation, ptr %block, i32 0, i32 3
  store ptr %data, ptr %field
  ret ptr %block
fail:
  ret ptr null
}

; A list's data has a block of its own, so that it can grow.
define hidden ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) {
  %block = call ptr @malloc(i32 32)
  %fields = insertvalue %allocation { i64 1, ptr null, ptr null, ptr null, i64 0 }, ptr %destructor, 1
  store %allocation %fields, ptr %block
  %data = call ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size)
  %failed = icmp eq ptr %data, null
  %result = select i1 %failed, ptr null, ptr %block
  ret ptr %result
}

define hidden ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size) {
  %field = getelementptr %allocation, ptr %block, i32 0, i32 3
  %old = load ptr, ptr %field
  %bytes = trunc i64 %size to i32
  %data = call ptr @realloc(ptr %old, i32 %bytes)
  store ptr %data, ptr %field
  ret ptr %data
}

define hidden void @NRT_MemInfo_call_dtor(ptr %block) {
  %fields = load %allocation, ptr %block
  %destructor = extractvalue %allocation %fields, 1
  %is_list = icmp ne ptr %destructor, null
  br i1 %is_list, label %list, label %done
list:
  %data = extractvalue %allocation %fields, 3
  call void %destructor(ptr %data)
  call void @free(ptr %data)
  br label %done
done:
  call void @free(ptr %block)
  ret void
}

; Python calls this when it drops an array that a kernel returned.
define void @sunkcost_release(ptr %block) {
  %before = atomicrmw sub ptr %block, i64 1 monotonic
  %last = icmp eq i64 %before, 1
  br i1 %last, label %drop, label %keep
drop:
  call void @free(ptr %block)
  ret void
keep:
  ret void
}

; Gives the strides for a new shape. Numba reshapes only contiguous arrays, and kernels keep those in rows.
define hidden i32 @numba_attempt_nocopy_reshape(i64 %old_axes, ptr %old_shape, ptr %old_strides,
                                                i64 %axes, ptr %shape, ptr %strides, i64 %item, i32 %order) {
start:
  br label %each
each:
  %left = phi i64 [ %axes, %start ], [ %axis, %each ]
  %stride = phi i64 [ %item, %start ], [ %wider, %each ]
  %axis = sub i64 %left, 1
  %to = getelementptr i64, ptr %strides, i64 %axis
  store i64 %stride, ptr %to
  %from = getelementptr i64, ptr %shape, i64 %axis
  %length = load i64, ptr %from
  %wider = mul i64 %stride, %length
  %more = icmp sgt i64 %axis, 0
  br i1 %more, label %each, label %done
done:
  ret i32 1
}
