// A small wrapper for softlock_c, to copy into a project. docs/c-api.md describes the calls.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Softlock
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Verdict
    {
        public bool Passed;
        public uint Broken, Undecided;
        public bool Invalid;
    }

    /// Levels are arrays of the legend's characters, indexed [row, column]. Use it on one thread at a time.
    public sealed class Validator : SafeHandle
    {
        /// `legend` is the text of a legend file, or the name of a preset.
        public Validator(string legend = "builtin") : base(IntPtr.Zero, true)
        {
            Require(softlock_create(Encode(legend), IntPtr.Zero, out handle));
        }

        public Verdict Check(char[,] level)
        {
            Verdict verdict;
            Require(softlock_check(this, Tiles(level), Char16, One, Rows(level), Columns(level), out verdict));
            return verdict;
        }

        /// One metric, such as "steps". It is NaN if it has no value.
        public double Measure(char[,] level, string metric)
        {
            double value;
            Require(softlock_measure(this, Tiles(level), Char16, One, Rows(level), Columns(level), Encode(metric), out value));
            return value;
        }

        /// A line of JSON.
        public string Explain(char[,] level)
        {
            IntPtr json;
            Require(softlock_explain(this, Tiles(level), Char16, Rows(level), Columns(level), out json));
            string text = Marshal.PtrToStringUTF8(json);
            GC.KeepAlive(this); // The text is the validator's.
            return text;
        }

        /// Edits a level that does not pass, if that can make it pass. Returns whether it now does.
        public bool Repair(char[,] level)
        {
            RepairResult result;
            ushort[] tiles = Tiles(level);
            Require(softlock_repair(this, tiles, Char16, One, Rows(level), Columns(level), out result));
            Buffer.BlockCopy(tiles, 0, level, 0, Buffer.ByteLength(tiles));
            return result.Passed;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            softlock_destroy(handle);
            return true;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct RepairResult
        {
            public bool Passed, Fewest;
            public UIntPtr EditCount;
            public IntPtr Edits;
        }

        const string Library = "softlock_c";
        const int Char16 = 1;
        static readonly UIntPtr One = (UIntPtr)1;

        static UIntPtr Rows(char[,] level) => (UIntPtr)level.GetLength(0);
        static UIntPtr Columns(char[,] level) => (UIntPtr)level.GetLength(1);
        static byte[] Encode(string text) => Encoding.UTF8.GetBytes(text + "\0");

        // Runtimes differ in how they pass an array of char, and Mono does not copy one back.
        static ushort[] Tiles(char[,] level)
        {
            var tiles = new ushort[level.Length];
            Buffer.BlockCopy(level, 0, tiles, 0, Buffer.ByteLength(tiles));
            return tiles;
        }

        static void Require(int error)
        {
            if (error != 0) throw new InvalidOperationException(Marshal.PtrToStringUTF8(softlock_last_error()));
        }

        [DllImport(Library)]
        static extern IntPtr softlock_last_error();

        [DllImport(Library)]
        static extern int softlock_create(byte[] legend, IntPtr options, out IntPtr validator);

        [DllImport(Library)]
        static extern void softlock_destroy(IntPtr validator);

        [DllImport(Library)]
        static extern int softlock_check(
            Validator validator, ushort[] tiles, int type, UIntPtr count, UIntPtr height, UIntPtr width,
            out Verdict verdict);

        [DllImport(Library)]
        static extern int softlock_measure(
            Validator validator, ushort[] tiles, int type, UIntPtr count, UIntPtr height, UIntPtr width,
            byte[] metric, out double value);

        [DllImport(Library)]
        static extern int softlock_explain(
            Validator validator, ushort[] tiles, int type, UIntPtr height, UIntPtr width, out IntPtr json);

        [DllImport(Library)]
        static extern int softlock_repair(
            Validator validator, [In, Out] ushort[] tiles, int type, UIntPtr count, UIntPtr height, UIntPtr width,
            out RepairResult result);
    }
}
