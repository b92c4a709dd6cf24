// <escpipe/escpipe.h>. Escpipe.psm1 supplies Library.Path.
namespace Escpipe
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.InteropServices;

    enum Status { NeedInput, NeedOutput, Done, Error }

    /// escpipe_fault. The names are the ids of error records.
    enum Fault
    {
        None,
        MalformedEscape,
        MissingSemicolon,
        UnknownName,
        ForbiddenCodePoint,
        InvalidText,
        UnmappableCharacter,
        LimitExceeded,
        Other,
    }

    sealed class PipelineHandle : SafeHandle
    {
        public PipelineHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }

        protected override bool ReleaseHandle()
        {
            Native.escpipe_free(handle);
            return true;
        }
    }

    static class Native
    {
        /// All that a function such as escpipe_charset_name lists.
        public static IEnumerable<string> Names(Func<UIntPtr, IntPtr> nameAt)
        {
            for (uint index = 0; ; ++index)
            {
                string name = Marshal.PtrToStringAnsi(nameAt((UIntPtr)index));
                if (name == null) yield break;
                yield return name;
            }
        }

        [DllImport(Library.Path)]
        public static extern PipelineHandle escpipe_new_for_text(
            byte[] pipeline, [Out] byte[] error, UIntPtr errorSize);

        [DllImport(Library.Path)]
        public static extern Status escpipe_step(
            PipelineHandle pipeline, ref byte input, UIntPtr inputSize, out UIntPtr consumed,
            ref byte output, UIntPtr outputSize, out UIntPtr produced, int last);

        [DllImport(Library.Path)]
        public static extern IntPtr escpipe_error(PipelineHandle pipeline);

        [DllImport(Library.Path)]
        public static extern Fault escpipe_error_kind(PipelineHandle pipeline);

        [DllImport(Library.Path)]
        public static extern IntPtr escpipe_output_charset(PipelineHandle pipeline);

        [DllImport(Library.Path)]
        public static extern IntPtr escpipe_charset_name(UIntPtr index);

        [DllImport(Library.Path)]
        public static extern IntPtr escpipe_filter_name(UIntPtr index);

        [DllImport(Library.Path)]
        public static extern void escpipe_reset(PipelineHandle pipeline);

        [DllImport(Library.Path)]
        public static extern void escpipe_free(IntPtr pipeline);
    }
}
